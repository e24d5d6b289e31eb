# The default learner as a spec, to copy and add filters to.
#   mlrun evaluate labor.arff --learner auto.yaml
learner: auto
effort: medium    # or low, or high
