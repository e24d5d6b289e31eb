# Numeric classes, on repeated random splits, with the size of each model.
#   mlrun experiment regression.yaml

# A data set may have its own class, name, columns to ignore and reading options.
data:
  - cpu.arff
  - {file: iris.arff, class: petalwidth, name: petal width}

learners:
  - linear
  - regression-tree
  - name: 3 neighbours
    learner: knn
    k: 3
    votes: inverse

validation: holdout
train-percent: 75
repeats: 20

metrics: [rmse, correlation, size]
timeout: 60  # seconds for one learner on one data set
