# A blend of learners of your own choice, weighted by inner validation.
# Those that cannot do the task, classification or regression, stay out.
#   mlrun evaluate labor.arff --learner blend.yaml
tune:
  learner:
    - random-forest
    - logistic
    - linear
    - mlp
    - naive-bayes
    - knn
    - knn -k 5 --distance manhattan --votes inverse
tuning:
  blend: 10       # ten picks, with repeats; 1 would take the best learner alone
  metric: rmse    # of the probabilities, which is less noisy than accuracy
