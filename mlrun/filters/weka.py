"""Weka's filters, evaluators and searches as presets of our filters."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, cast

from mlrun.filters.filter import filters
from mlrun.filters.numbering import as_ranges
from mlrun.spec.presets import Each, Flag, Preset, Settings, any_value, one_of
from mlrun.spec.words import split_words
from mlrun.support.errors import MlrunError

if TYPE_CHECKING:
    from mlrun.filters.select import Select

_DELIMITERS = r" \r\n\t.,;:'" + '"()?!'
_BY_POSITION = {"numbering": "weka"}
_INVERT = {"-V": {"invert": True}}
_RANGE: Mapping[str, Flag] = {"-R": "columns", **_INVERT}
_INTERVAL_LABELS: Mapping[str, Flag] = {
    "-Y": {"labels": "numbered"},
    "-precision": one_of({"6": {}}),
}
_SAMPLE: Mapping[str, Flag] = {
    "-S": "own-seed",
    "-Z": "percent",
    "-no-replacement": {"replacement": False},
    **_INVERT,
}


def _only(class_name: str) -> Callable[[str], Settings | None]:
    return lambda text: {} if text.strip().rpartition(".")[2] == class_name else None


def _tokenizer(text: str) -> Settings | None:
    name, *words = split_words(text) or [""]
    if name.rpartition(".")[2] != "WordTokenizer":
        return None
    if len(words) == 2 and words[0] == "-delimiters":
        return {"delimiters": words[1]}
    return None if words else {}


def _unless(sentinel: str, option: str) -> Callable[[str], Settings]:
    """A flag whose value `sentinel` stands for the default."""
    return lambda text: {} if text == sentinel else {option: text}


def _evaluator(name: str, method: str, flags: Mapping[str, Flag]) -> Preset:
    fixed = {"method": method, "order": "weka"} | (
        {"samples": "all", "sample-seed": 1} if method == "relieff" else {}
    )
    return Preset(f"weka.attributeSelection.{name}", "select", fixed, flags)


EVALUATORS = (
    _evaluator("InfoGainAttributeEval", "info-gain", {}),
    _evaluator("GainRatioAttributeEval", "gain-ratio", {}),
    _evaluator("CorrelationAttributeEval", "correlation", {}),
    _evaluator(
        "ReliefFAttributeEval",
        "relieff",
        {"-K": "neighbours", "-M": _unless("-1", "samples"), "-D": "sample-seed"},
    ),
    _evaluator(
        "CfsSubsetEval",
        "cfs",
        {"-L": {"locally-predictive": False}, "-P": any_value, "-E": any_value, "-Z": {}},
    ),
)
SEARCHES = (
    Preset(
        "weka.attributeSelection.BestFirst",
        "select",
        {"search-by": "best-first", "patience": 5},
        {
            "-D": one_of({"0": {"direction": "backward"}, "1": {}}),
            "-N": "patience",
            "-S": one_of({"1": {}}),
        },
    ),
    Preset(
        "weka.attributeSelection.GreedyStepwise",
        "select",
        {"search-by": "greedy"},
        {
            "-B": {"direction": "backward"},
            "-T": any_value,  # acts only with -R
            "-N": one_of({"-1": {}}),
        },
    ),
    Preset(
        "weka.attributeSelection.Ranker",
        "select",
        {"top": "all"},
        {"-N": _unless("-1", "top"), "-T": _unless("-1.7976931348623157E308", "threshold")},
    ),
)


def _part_of_selection(kind: str, presets: tuple[Preset, ...]) -> Callable[[str], Settings]:
    def translate(text: str) -> Settings:
        name, *words = split_words(text) or [""]
        for preset in presets:
            if name in preset.spellings:
                settings, unknown = preset.translate(words)
                if unknown:
                    raise preset.refusal(unknown[0])
                return settings
        offered = ", ".join(preset.short_name for preset in presets)
        raise MlrunError(f"the {kind} {name} is not supported.", f"Use one of: {offered}.")

    return translate


def selection(evaluator: str, search: str | None) -> "Select":
    """The filter for an evaluator and a search, each one of Weka's classes with its flags."""
    words = ["-E", evaluator, *(("-S", search) if search else ())]
    return cast("Select", filters.from_words("AttributeSelection", words))


def _count_before_threshold(settings: dict[str, Any]) -> Settings:
    return settings if settings.get("top", "all") == "all" else settings | {"threshold": None}


def _filter(
    path: str, name: str, fixed: Settings, flags: Mapping[str, Flag], **more: Any
) -> Preset:
    return Preset(f"weka.filters.{path}", name, fixed, flags, **more)


# Of two classes with one short name, the first is meant.
PRESETS = (
    _filter(
        "MultiFilter",
        "chain",
        {"filters": (), "own-seed": 1},
        {"-F": Each("filters"), "-S": "own-seed"},
    ),
    _filter("unsupervised.attribute.Remove", "remove", {"columns": (), **_BY_POSITION}, _RANGE),
    _filter(
        "unsupervised.attribute.Normalize",
        "normalise",
        {"zero-constants": True},
        {"-S": "span", "-T": "low"},
    ),
    _filter("unsupervised.attribute.Standardize", "standardise", {"centre": True}, {}),
    _filter("unsupervised.attribute.ReplaceMissingValues", "impute", {}, {}),
    _filter(
        "unsupervised.attribute.Discretize",
        "discretise",
        {"method": "width", "labels": "quoted", **_BY_POSITION},
        {
            **_RANGE,
            **_INTERVAL_LABELS,
            "-B": "bins",
            "-F": {"method": "frequency"},
            "-M": one_of({"-1": {}}),
        },
    ),
    _filter("unsupervised.attribute.NumericToNominal", "to-nominal", _BY_POSITION, _RANGE),
    _filter(
        "unsupervised.attribute.StringToNominal",
        "to-nominal",
        {"of": "texts", "columns": ("last",), **_BY_POSITION},
        _RANGE,
    ),
    _filter(
        "unsupervised.attribute.NominalToBinary",
        "one-hot",
        _BY_POSITION,
        {**_RANGE, "-A": {"merge-binary": False}, "-N": {"nominal": True}},
    ),
    _filter(
        "unsupervised.attribute.StringToWordVector",
        "bag-of-words",
        {
            "vocabulary": "by-class",
            "weighting": "binary",
            "words": 1000,
            "lower-case": False,
            "delimiters": _DELIMITERS,
            **_BY_POSITION,
        },
        {
            **_RANGE,
            "-W": "words",
            "-L": {"lower-case": True},
            "-C": {"weighting": "counts"},
            "-O": {"vocabulary": "pooled"},
            "-M": "min-count",
            "-T": {"log": True},
            "-I": {"idf": True},
            "-N": one_of({"0": {}, "1": {"same-length": True}}),
            "-P": "prefix",
            "-prune-rate": one_of({"-1": {}}),
            "-stemmer": _only("NullStemmer"),
            "-stopwords-handler": _only("Null"),
            "-tokenizer": _tokenizer,
        },
    ),
    _filter("unsupervised.instance.Randomize", "shuffle", {"own-seed": 42}, {"-S": "own-seed"}),
    _filter(
        "unsupervised.instance.RemovePercentage", "drop-first", {}, {"-P": "percent", **_INVERT}
    ),
    _filter(
        "unsupervised.instance.RemoveWithValues",
        "drop-matching",
        {"column": "last"},
        {
            "-C": "column",
            "-S": "below",
            "-L": lambda text: {"labels": as_ranges(text.split(","))},
            "-M": {"missing": True},
            "-H": {"drop-labels": True},
            **_INVERT,
        },
    ),
    _filter("unsupervised.instance.Resample", "resample", {"own-seed": 1}, _SAMPLE),
    _filter(
        "supervised.instance.Resample",
        "resample",
        {"own-seed": 1, "bias": 0.0},
        {**_SAMPLE, "-B": "bias"},
    ),
    _filter(
        "supervised.instance.StratifiedRemoveFolds",
        "fold",
        {"own-seed": 0},
        {"-N": "folds", "-F": "fold", "-S": "own-seed", **_INVERT},
    ),
    _filter(
        "supervised.instance.SMOTE",
        "smote",
        {"percent": 100.0, "own-seed": 1},
        {
            "-P": "percent",
            "-K": "neighbours",
            "-S": "own-seed",
            "-C": lambda text: {} if text == "0" else {"label": as_ranges([text])[0]},
        },
        differs="the draws, and how labels are compared and chosen",
    ),
    _filter("supervised.instance.ClassBalancer", "balance", {}, {"-num-intervals": any_value}),
    _filter(
        "supervised.attribute.Discretize",
        "discretise",
        {"method": "fayyad-irani", "labels": "quoted", **_BY_POSITION},
        {**_RANGE, **_INTERVAL_LABELS, "-E": {"better-encoding": True}},
    ),
    _filter(
        "supervised.attribute.AttributeSelection",
        "select",
        {"method": "cfs", "order": "weka"},
        {
            "-E": _part_of_selection("evaluator", EVALUATORS),
            "-S": _part_of_selection("search", SEARCHES),
        },
        finish=_count_before_threshold,
    ),
)
