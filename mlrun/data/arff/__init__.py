"""Reading ARFF, the file format of Weka."""
