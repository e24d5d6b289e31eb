# Missing a positive costs three times as much as a false alarm.
#   mlrun evaluate diabetes.arff --learner cost-sensitive.yaml
learner: cost-sensitive
base: logistic
costs:
  tested_positive: {tested_negative: 3}   # actual: {predicted: cost}
