"""Weka's classifiers as presets: a learner of ours with the options that give Weka's results."""

import re
import shlex
from typing import Any

from mlrun.spec.presets import Each, Flag, Preset, Settings, any_value, one_of
from mlrun.support.errors import MlrunError


def _neighbour_search(text: str) -> Settings | None:
    """Reads the search that the Explorer copies, of which only the distance changes results."""
    plain = text.replace("\\", "").replace('"', "").replace(" -R first-last", "")
    found = re.fullmatch(r"\S*LinearNNSearch(?: -A \S*?(Euclidean|Manhattan)Distance)?", plain)
    return found and {"distance": (found[1] or "euclidean").lower()}


def _kernel(text: str) -> Settings | None:
    name, *words = text.split() or [""]
    flags = dict(zip(words[::2], words[1::2], strict=False))
    flags.pop("-C", None)  # the size of a cache
    if name.endswith("PolyKernel") and set(flags) <= {"-E"} and len(words) % 2 == 0:
        degree = flags.get("-E", "1")
        polynomial = {"kernel": "polynomial", "degree": degree, "gamma": 1, "constant": 0}
        return {"kernel": "linear"} if degree in ("1", "1.0") else polynomial
    if name.endswith("RBFKernel") and set(flags) <= {"-G"} and len(words) % 2 == 0:
        return {"kernel": "rbf", "gamma": flags.get("-G", 0.01)}
    return None


def _regression_solver(text: str) -> Settings | None:
    """Of the solver's flags, only the width of the tube belongs to the problem."""
    found = re.fullmatch(r"\S*RegSMO(?:Improved)?(?: -[TPW] \S+| -V| -L (\S+))*", text.strip())
    return found and ({"epsilon": found[1]} if found[1] else {})


def _one_distribution(settings: dict[str, Any]) -> Settings:
    if not settings.pop("discretise", False):
        return settings
    if "distribution" in settings:
        raise MlrunError("NaiveBayes's flags -K and -D exclude each other.", "Give one of them.")
    return settings | {"distribution": "intervals"}


def _network_settings(text: str) -> Settings | None:
    """What follows BayesNet's `--` in the Explorer's copy of its defaults."""
    found = re.fullmatch(
        r"(-P 1(?: -S BAYES)?)? ?(?:-E \S*SimpleEstimator(?: -- )?)?(?:-A (\S+))?", text
    )
    return found and {"pseudo-count": found[2] or 0.5} | ({"searches": False} if found[1] else {})


def _without_a_search(settings: dict[str, Any]) -> Settings:
    if settings.pop("searches", False):
        raise MlrunError(
            "BayesNet's search K2 is supported only with -- -P 1.",
            "For links between attributes, use the learner bayes-net.",
        )
    return settings


def _hidden_layers(text: str) -> Settings:
    return {"hidden": {"a": None, "0": ()}.get(text, text)}


def _cost_file(path: str) -> Settings:
    from mlrun.validation.weka_costs import cost_file_text

    return {"matrix": cost_file_text(path)}


def _selecting(settings: dict[str, Any]) -> Settings:
    """The evaluator and the search make one filter."""
    words = ["-E", settings.pop("evaluator"), "-S", settings.pop("search")]
    return settings | {"filters": shlex.join(["AttributeSelection", *words])}


_VOTE_RULES = {
    "AVG": "average",
    "PROD": "product",
    "MAJ": "winner",
    "MIN": "minimum",
    "MAX": "maximum",
    "MED": "median",
}


def _unless(option: str, none: str) -> Flag:
    """A flag of which one value stands for no value."""
    return lambda text: {option: None if text == none else text}


_RANDOM_TREE_FLAGS: dict[str, Flag] = {
    "-K": _unless("attributes", "0"),
    "-M": "min-leaf",
    "-V": "min-variance",
    "-S": "own-seed",
    "-depth": _unless("max-depth", "0"),
    "-B": {"random-ties": True},
    "-N": one_of({"0": {}}),
}

PRESETS = (
    Preset("weka.classifiers.rules.ZeroR", "zeror", {"pooling": "weka"}, {}),
    Preset("weka.classifiers.rules.OneR", "oner", {"unseen": "first"}, {"-B": "min-bucket"}),
    Preset(
        "weka.classifiers.bayes.NaiveBayes",
        "naive-bayes",
        {"tails": "weka"},
        {"-K": {"distribution": "kernel"}, "-D": {"discretise": True}},
        finish=_one_distribution,
    ),
    Preset(
        "weka.classifiers.bayes.BayesNet",
        "bayes-net",
        {"structure": "naive", "pseudo-count": 0.5},
        {
            "-D": {"ad-tree": False},
            # Named without -P 1, K2 allows more parents.
            "-Q": lambda name: {"searches": True} if name.endswith(".local.K2") else None,
            "-E": lambda name: {} if name.endswith(".SimpleEstimator") else None,
            "--": _network_settings,
        },
        finish=_without_a_search,
    ),
    Preset(
        "weka.classifiers.bayes.NaiveBayesMultinomial",
        "naive-bayes",
        {"distribution": "multinomial"},
        {},
    ),
    Preset(
        "weka.classifiers.lazy.IBk",
        "knn",
        {"k": 1, "ranges": "widening", "dates": False},
        {
            "-K": "k",
            "-I": {"votes": "inverse"},
            "-F": {"votes": "similarity"},
            "-X": {"choose-k": True},
            "-E": {"choose-by": "squared"},
            "-W": one_of({"0": {}}),
            "-A": _neighbour_search,
        },
    ),
    Preset(
        "weka.classifiers.trees.J48",
        "c45",
        {"min-gap": 1e-5, "weights": "weka"},
        {
            "-C": "confidence",
            "-M": "min-leaf",
            "-U": {"prune": False},
            "-S": {"raise-subtrees": False},
            "-B": {"binary": True},
            "-A": {"laplace": True},
            "-O": {"collapse": False},
            "-J": {"mdl": False},
        },
    ),
    Preset(
        "weka.classifiers.trees.Id3", "id3", {}, {}, differs="it takes numbers and missing values"
    ),
    Preset("weka.classifiers.trees.DecisionStump", "stump", {}, {}),
    Preset(
        "weka.classifiers.trees.REPTree",
        "rep-tree",
        {"min-variance": 0.001, "units": "weka", "own-seed": 1},
        {
            "-M": "min-leaf",
            "-V": "min-variance",
            "-N": "parts",
            "-S": "own-seed",
            "-P": {"prune": False},
            "-L": _unless("max-depth", "-1"),
            "-I": one_of({"0": {}}),
        },
    ),
    Preset(
        "weka.classifiers.trees.RandomTree",
        "random-tree",
        {"min-variance": 0.001, "units": "weka", "own-seed": 1},
        _RANDOM_TREE_FLAGS,
    ),
    Preset(
        "weka.classifiers.trees.RandomForest",
        "random-forest",
        {
            "method": "weka",
            "binary": False,
            "smoothing": 0,
            "temperature": 1,
            "min-variance": 0.001,
            "own-seed": 1,
        },
        {"-P": "sample-percent", "-I": "trees", **_RANDOM_TREE_FLAGS},
    ),
    Preset(
        "weka.classifiers.trees.M5P",
        "model-tree",
        {"units": "weka", "drop-collinear": True, "clip": False},
        {
            "-M": "min-split",
            "-N": {"prune": False},
            "-U": {"smooth": False},
            "-R": {"leaves": "means"},
            "-num-decimal-places": one_of({"4": {}}),
        },
    ),
    Preset(
        "weka.classifiers.rules.PART",
        "part",
        {"min-gap": 1e-5, "weights": "weka"},
        {
            "-C": "confidence",
            "-M": "min-leaf",
            "-U": {"prune": False},
            "-B": {"binary": True},
            "-J": {"mdl": False},
            "-Q": any_value,  # seeds only the folds of -R
        },
    ),
    Preset(
        "weka.classifiers.functions.LinearRegression",
        "linear",
        {"ridge": 1e-8, "selection": "m5", "drop-collinear": True, "indicators": "nested"},
        {
            "-R": "ridge",
            "-S": one_of({"0": {"selection": "m5"}, "1": {"selection": "none"}}),
            "-C": {"drop-collinear": False},
            "-num-decimal-places": one_of({"4": {}}),
        },
    ),
    Preset(
        "weka.classifiers.functions.Logistic",
        "logistic",
        {"ridge": 1e-8, "standardise-words": True, "reference": "last"},
        {
            "-R": "ridge",
            "-M": lambda count: {} if count == "-1" else {"iterations": count},
            "-num-decimal-places": one_of({"4": {}}),
        },
        differs="the solver, the scaling of indicators, and the penalty of several classes",
    ),
    Preset(
        "weka.classifiers.functions.MultilayerPerceptron",
        "mlp",
        {
            "solver": "sgd",
            "loss": "squared",
            "scale": "normalise",
            "batch-size": 1,
            "activation": "sigmoid",
            "hidden": None,
            "learning-rate": 0.3,
            "momentum": 0.2,
            "epochs": 500,
            "schedule": "constant",
            "dropout": 0,
            "validation-percent": 0,
            "own-seed": 0,
        },
        {
            "-L": "learning-rate",
            "-M": "momentum",
            "-N": "epochs",
            "-V": "validation-percent",
            "-E": "patience",
            "-H": _hidden_layers,
            "-S": "own-seed",
        },
        differs="random draws, the order of rows, and missing values",
    ),
    Preset(
        "weka.classifiers.functions.SMO",
        "svm",
        {"kernel": "linear", "scale": "normalise", "probabilities": "votes"},
        {
            "-C": "c",
            "-K": _kernel,
            "-N": one_of(
                {"0": {"scale": "normalise"}, "1": {"scale": "standardise"}, "2": {"scale": "off"}}
            ),
            "-L": one_of({"0.001": {}}),
            "-P": one_of({"1.0E-12": {}}),
            "-V": one_of({"-1": {}}),
            "-calibrator": any_value,  # acts only with -M
            "-W": any_value,  # seeds only the calibration of -M
        },
        differs="the solver",
    ),
    Preset(
        "weka.classifiers.functions.SMOreg",
        "svm",
        {"kernel": "linear", "scale": "normalise", "scale-class": "normalise", "epsilon": 0.001},
        {
            "-C": "c",
            "-K": _kernel,
            "-N": one_of(
                {
                    str(number): {"scale": scale, "scale-class": scale}
                    for number, scale in enumerate(("normalise", "standardise", "off"))
                }
            ),
            "-I": _regression_solver,
        },
        differs="the solver",
    ),
    Preset(
        "weka.classifiers.rules.JRip",
        "ripper",
        {"own-seed": 1},
        {
            "-F": "parts",
            "-N": "min-cover",
            "-O": "optimisations",
            "-P": {"prune": False},
            "-S": "own-seed",
        },
        differs="random draws",
    ),
    Preset(
        "weka.classifiers.meta.Bagging",
        "bagging",
        {"base": "REPTree", "size": 10, "sampling": "weka-copies", "own-seed": 1},
        {
            "-W": "base",
            "-I": "size",
            "-P": "sample-percent",
            "-S": "own-seed",
            "-represent-copies-using-weights": {"sampling": "weka-weights"},
        },
    ),
    Preset(
        "weka.classifiers.meta.AdaBoostM1",
        "adaboost",
        {"base": "DecisionStump", "rounds": 10, "method": "m1", "own-seed": 1},
        {
            "-W": "base",
            "-I": "rounds",
            "-P": one_of({"100": {}}),
            "-Q": {"resample": True},
            "-S": "own-seed",
        },
    ),
    Preset(
        "weka.classifiers.meta.Vote",
        "vote",
        {"members": ("ZeroR",), "own-seed": 1},
        {
            "-B": Each("members"),
            "-R": one_of({flag: {"combine": rule} for flag, rule in _VOTE_RULES.items()}),
            "-S": "own-seed",
        },
    ),
    Preset(
        "weka.classifiers.meta.Stacking",
        "stacking",
        {
            "members": ("ZeroR",),
            "combiner": "ZeroR",
            "inner-folds": 10,
            "own-seed": 1,
            "method": "weka",
        },
        {"-B": Each("members"), "-M": "combiner", "-X": "inner-folds", "-S": "own-seed"},
    ),
    Preset(
        "weka.classifiers.meta.CostSensitiveClassifier",
        "cost-weighted",
        {"base": "ZeroR", "own-seed": 1},
        {
            "-W": "base",
            "-cost-matrix": "matrix",
            "-C": _cost_file,
            "-M": {"reweight": False},
            "-S": "own-seed",
        },
    ),
    Preset(
        "weka.classifiers.meta.FilteredClassifier",
        "filtered",
        {"base": "J48", "filters": "weka.filters.supervised.attribute.Discretize", "own-seed": 1},
        {
            "-W": "base",
            "-F": "filters",
            "-S": "own-seed",
            "-doNotCheckForModifiedClassAttribute": {},
        },
    ),
    Preset(
        "weka.classifiers.meta.AttributeSelectedClassifier",
        "filtered",
        {"base": "J48", "evaluator": "CfsSubsetEval", "search": "BestFirst", "own-seed": None},
        {"-W": "base", "-E": "evaluator", "-S": "search"},
        finish=_selecting,
    ),
)
