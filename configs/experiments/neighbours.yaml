# A sweep: every combination of the listed values becomes a learner of its own.
#   mlrun experiment neighbours.yaml
# The best figure of a sweep is optimistic, because the test rows chose it. The last learner
# chooses k inside each training fold, so its figure is the one to report.

data: [iris.arff, glass.arff]

learners:
  - learner: knn
    sweep:
      k: [1, 5, 15]
      votes: [equal, inverse]
  - name: tuned knn
    learner: knn
    tune: {k: [1, 5, 15]}

folds: 5
repeats: 3
