"""Decision trees and forests, on one tree structure.

Columns are ranked once for all folds. A fold uses only the order of the ranks and the values of
its own rows, so its tree is the one that a separate file of those rows gives. Trees are flat
arrays, grown, printed and used without recursion, so depth has no limit.

`growth.py` puts the kernels together. A `builder` asks a `splitter` for each node's test, which a
`criterion` scores on the `samples` of the node. The `partitioner` then divides the rows, `pruning`
gets each finished node, `packing` copies the rest into the model, and `descent` predicts.

The criteria of `criterion_kernel` and `entropy_kernel` add up in whichever order is quickest, and
compare with a tolerance. REPTree, RandomTree and M5P have none, so rounding decides their ties.
The `weka_*` kernels are the criteria and splitters that round as those do, at some cost in speed.
"""
