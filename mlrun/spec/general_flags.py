"""The flags that Weka's commands take whatever the class, for each of its packages."""

from typing import NamedTuple


class GeneralFlag(NamedTuple):
    meaning: str
    ours: str = ""
    """What does the same in mlrun's own commands."""
    value: str = ""
    """What follows the flag, if anything."""
    is_obeyed: bool = True
    """Whether it works on a command line of Weka's."""


_DATA = GeneralFlag("the training file", "the argument DATA", "FILE")
_CLASS = GeneralFlag("the class column", "--class", "N")
_FOLDS = GeneralFlag("the number of folds", "--folds", "N")
_SEED = GeneralFlag("the seed of the folds or the split", "--seed", "N")
_TEST = GeneralFlag("the test file", "--test", "FILE")
_SAVE = GeneralFlag("the model file to write", "mlrun train -o FILE", "FILE")
_LOAD = GeneralFlag("the model file to read", "--model FILE", "FILE")
_PREDICTIONS = GeneralFlag("predictions with these attributes", "--predictions FILE", "RANGE")

GENERAL_FLAGS = {
    "classifiers": {
        "-t": _DATA,
        "-T": _TEST,
        "-c": _CLASS,
        "-x": _FOLDS,
        "-no-cv": GeneralFlag("no cross-validation", "--validation training"),
        "-split-percentage": GeneralFlag("the share of rows that trains", "--train-percent", "P"),
        "-preserve-order": GeneralFlag("a split without shuffling", "--order file"),
        "-s": _SEED,
        "-m": GeneralFlag("the cost matrix", "--costs", "FILE"),
        "-d": _SAVE,
        "-l": _LOAD,
        "-v": GeneralFlag("no error on the training data", "the default"),
        "-o": GeneralFlag("no printed model", "--hide-model"),
        "-i": GeneralFlag("the table of classes", "the default"),
        "-do-not-output-per-class-statistics": GeneralFlag("no table of classes"),
        "-k": GeneralFlag("the entropy figures", "log_loss, under --format json"),
        "-p": _PREDICTIONS,
        "-distribution": GeneralFlag("every class's probability", "--predictions FILE"),
        "-classifications": GeneralFlag("predictions in a format", "--predictions FILE", "FORMAT"),
        "-threshold-file": GeneralFlag("the points of a ROC curve", "mlrun curve", "FILE", False),
        "-threshold-label": GeneralFlag("the class of that curve", "mlrun curve", "LABEL", False),
        "-force-batch-training": GeneralFlag("training on all rows at once", "the default"),
        "-g": GeneralFlag("the tree as a graph", "mlrun show"),
        "-r": GeneralFlag("the distribution of margins", "mlrun curve", is_obeyed=False),
        "-z": GeneralFlag("the model as Java source", "mlrun show", "NAME", False),
    },
    "clusterers": {
        "-t": _DATA,
        "-T": GeneralFlag("the test file", value="FILE"),
        "-c": _CLASS,
        "-x": GeneralFlag("the number of folds", value="N"),
        "-s": _SEED,
        "-d": GeneralFlag("the model file to write", value="FILE"),
        "-l": GeneralFlag("the model file to read", value="FILE"),
        "-p": GeneralFlag("each row's cluster, with these attributes", "--output FILE", "RANGE"),
    },
    "associations": {"-t": _DATA},
    "filters": {
        "-i": GeneralFlag("the input file", "the argument DATA", "FILE"),
        "-o": GeneralFlag("the output file", "mlrun convert -o FILE", "FILE"),
        "-c": _CLASS,
        "-b": GeneralFlag("a second file, converted like the first", "--test"),
        "-r": GeneralFlag("the second input file", "--test", "FILE"),
        "-s": GeneralFlag("the second output file", "mlrun convert -o FILE", "FILE"),
        "-decimal": GeneralFlag("the decimal places that are written", value="N"),
    },
    "attributeSelection": {
        "-i": GeneralFlag("the input file", "the argument DATA", "FILE"),
        "-c": _CLASS,
        "-s": GeneralFlag("the search", value="SEARCH"),
        "-x": _FOLDS,
        "-n": _SEED,
    },
}
