"""The data set, and the readers and writers that turn files into it and back."""
