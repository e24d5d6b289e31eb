from mlrun.learners.trees.nodes_kernel cimport Nodes
