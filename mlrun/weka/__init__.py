"""Weka's command lines: flags in, Weka's text out, and the rest of mlrun in between."""
