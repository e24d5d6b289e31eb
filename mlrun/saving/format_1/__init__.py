"""Turning the data of format 1 into that of the current format. No model class is used."""
