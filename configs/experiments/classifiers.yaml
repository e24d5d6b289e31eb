# Five classic learners on five samples, by 10 times 10-fold cross-validation.
#   mlrun experiment classifiers.yaml

# Paths and patterns such as data/*.csv are relative to this file. These are mlrun's samples.
data:
  - iris.arff
  - labor.arff
  - vote.arff
  - glass.arff
  - diabetes.arff

# The others are tested against the first.
learners:
  - c45
  - zeror
  - oner
  - naive-bayes
  - knn -k 3

metrics: [accuracy, roc_area]
