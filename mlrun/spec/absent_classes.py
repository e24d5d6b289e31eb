"""What Weka and other tools have and mlrun lacks, each with the nearest thing that it has."""

from mlrun.support.errors import MlrunError

NEAREST = {
    "KStar": "IBk, or the learner knn",
    "LWL": "the learner local",
    "IB1": "IBk",
    "LMT": "the learner gradient-boosting, or Logistic",
    "LogitBoost": "the learner gradient-boosting",
    "AdditiveRegression": "the learner gradient-boosting",
    "HoeffdingTree": "J48",
    "SimpleCart": "REPTree",
    "DecisionTable": "PART or JRip",
    "M5Rules": "M5P",
    "SimpleLogistic": "Logistic",
    "SimpleLinearRegression": "LinearRegression",
    "GaussianProcesses": "SMOreg",
    "LibSVM": "the learner svm",
    "LibLINEAR": "svm --kernel linear",
    "SGD": "svm --kernel linear",
    "VotedPerceptron": "the learner perceptron",
    "NaiveBayesUpdateable": "NaiveBayes",
    "NaiveBayesMultinomialText": "FilteredClassifier with StringToWordVector",
    "RandomCommittee": "RandomForest",
    "RandomSubSpace": "RandomForest",
    "MultiClassClassifier": "its base learner, as all take several classes",
    "InputMappedClassifier": "its base learner, as columns are matched by name",
    "CVParameterSelection": "tune: in a spec",
    "GridSearch": "tune: in a spec",
    "MultiScheme": "tune: in a spec",
    "ThresholdSelector": "the learner threshold",
    "FarthestFirst": "SimpleKMeans",
    "XMeans": "mlrun cluster --sweep",
    "Canopy": "SimpleKMeans",
    "Cobweb": "HierarchicalClusterer",
    "MakeDensityBasedClusterer": "EM",
    "FPGrowth": "mlrun associate",
    "PrincipalComponents": "the filter pca",
    "SpreadSubsample": "the filter downsample",
    "Reorder": "Remove -V",
    "RemoveUseless": "Remove",
    "WrapperSubsetEval": "select --method forward",
    "OneRAttributeEval": "mlrun rank",
    "SymmetricalUncertAttributeEval": "GainRatioAttributeEval",
    "ChiSquaredAttributeEval": "mlrun rank",
    "ArffSaver": "mlrun convert",
    "CSVSaver": "mlrun convert",
    "CSVLoader": "mlrun convert; every command also reads CSV",
    "TextDirectoryLoader": "mlrun convert FOLDER",
    "Instances": "mlrun describe",
    "Experiment": "mlrun experiment",
}
NAMES_ELSEWHERE = {
    "ridge": "linear --ridge 1",
    **dict.fromkeys(("xgboost", "lightgbm", "catboost", "gbm"), "gradient-boosting"),
}


def absence(name: str) -> MlrunError | None:
    """The refusal of a class in the table, by its full or its short name."""
    nearest = NEAREST.get(name.rpartition(".")[2])
    message = f"Weka's class '{name}' is not supported."
    return MlrunError(message, f"The nearest that mlrun has: {nearest}.") if nearest else None
