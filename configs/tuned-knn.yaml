# A whole method. The filters are fitted, and k is chosen, inside each training fold.
#   mlrun evaluate vote.arff --learner tuned-knn.yaml
learner: knn
filters:
  - impute
  - {filter: select, method: info-gain, top: 10}
tune:
  k: {from: 1, to: 25, step: 2}
  votes: [equal, inverse]
tuning:
  metric: kappa
