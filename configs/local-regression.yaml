# Locally weighted regression: a ridge fit on each query's 40 nearest rows.
#   mlrun evaluate cpu.arff --learner local-regression.yaml
learner: local
k: 40
base: {learner: linear, ridge: 1}
