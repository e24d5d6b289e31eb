"""Weka's classifiers as presets: a learner of ours with the options that give Weka's results."""

from mlrun.learners import weka_flags
from mlrun.spec.presets import Each, Flag, Preset, any_value, one_of

_VOTE_RULES = {
    "AVG": "average",
    "PROD": "product",
    "MAJ": "winner",
    "MIN": "minimum",
    "MAX": "maximum",
    "MED": "median",
}

_RANDOM_TREE_FLAGS: dict[str, Flag] = {
    "-K": weka_flags.unless("attributes", "0"),
    "-M": "min-leaf",
    "-V": "min-variance",
    "-S": "own-seed",
    "-depth": weka_flags.unless("max-depth", "0"),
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
        finish=weka_flags.one_distribution,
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
            "--": weka_flags.network_settings,
        },
        finish=weka_flags.without_a_search,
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
            "-A": weka_flags.neighbour_search,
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
            "-L": weka_flags.unless("max-depth", "-1"),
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
            "-H": weka_flags.hidden_layers,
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
            "-K": weka_flags.kernel,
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
            "-K": weka_flags.kernel,
            "-N": one_of(
                {
                    str(number): {"scale": scale, "scale-class": scale}
                    for number, scale in enumerate(("normalise", "standardise", "off"))
                }
            ),
            "-I": weka_flags.regression_solver,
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
            "-C": weka_flags.cost_file,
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
        finish=weka_flags.selecting,
    ),
)
