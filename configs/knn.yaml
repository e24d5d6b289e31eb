# Five neighbours vote, the closer ones counting for more.
#   mlrun evaluate iris.arff --learner knn.yaml
learner: knn
k: 5
votes: inverse        # equal, inverse or similarity
distance: manhattan
