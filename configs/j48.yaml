# Weka's J48, pruned harder than by default. Weka's names and flags work in a spec too.
#   mlrun evaluate diabetes.arff --learner j48.yaml
learner: J48 -C 0.1
min-leaf: 5           # the same as -M 5
