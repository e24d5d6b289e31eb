# What `--learner auto` means.
#   mlrun evaluate labor.arff --learner auto
tune:
  learner: [random-forest, logistic, linear, naive-bayes, knn -k 3]
tuning:
  blend: 10
  metric: rmse
