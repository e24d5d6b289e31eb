# Logistic regression learns from out-of-fold predictions how far to trust each member.
#   mlrun evaluate glass.arff --learner stacking.yaml
learner: stacking
members:
  - c45
  - knn -k 3
  - {learner: naive-bayes, filters: [discretise]}
combiner: logistic
