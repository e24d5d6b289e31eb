"""Refusing settings that are each valid but do not go together.

Nothing here needs data or numpy, so the command line asks before it imports a command's function.
"""

from collections.abc import Mapping
from typing import Any

from mlrun.analysis.options import (
    CURVE_KINDS,
    PLAIN_SCHEMES,
    REPEAT_ADVICE,
    VARY_ADVICE,
    VARY_FAULT,
    CurveOptions,
    ExplainOptions,
)
from mlrun.api.settings import Settings
from mlrun.filters.select_options import SEARCH_OPTIONS, SEARCHES
from mlrun.mining.ratings.options import SCHEME_NAMES, ListOptions
from mlrun.spec.component import configure
from mlrun.spec.options import options_of
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import listed
from mlrun.validation.metrics import check_judges
from mlrun.validation.schemes import SCHEME_OPTIONS, Scheme

_OF_IMPORTANCE = ("metric", "shuffles", "sample", "plot")
_OF_VALIDATION = ("validation", *SCHEME_OPTIONS, "predictions", "plot")


def check_curve(kind: str, settings: Mapping[str, Any]) -> None:
    if not isinstance(kind, str):
        raise MlrunError("the kind of curve comes first.", "For example: curve('roc', data, 'J48')")
    if kind not in CURVE_KINDS:
        raise MlrunError(
            f"there is no curve '{kind}'.{did_you_mean(kind, CURVE_KINDS)}",
            f"Choose from: {listed(CURVE_KINDS)}.",
        )
    given = Settings(settings)
    named = given.take_named(*options_of(CurveOptions))
    for name in named:
        if name not in CURVE_KINDS[kind]:
            owners = listed(other for other, own in CURVE_KINDS.items() if name in own)
            raise MlrunError(
                f"--{name} does not apply to a {kind} curve.", f"It belongs to: {owners}."
            )
    options = configure(CurveOptions, named)
    check_judges(options.metric)
    if given.take_value("model") is not None and "positive" not in CURVE_KINDS[kind]:
        raise MlrunError(
            f"a {kind} curve trains many models, so it cannot use a saved one.", "Give --learner."
        )
    scheme = _scheme(given, default_curve_scheme(kind))
    if kind == "bias-variance" and getattr(scheme, "repeats", getattr(scheme, "samples", 1)) < 2:
        raise MlrunError("bias and variance need several predictions for each row.", REPEAT_ADVICE)
    if kind in ("learning", "validation"):
        _require_plain(scheme, f"a {kind} curve")
    if kind == "validation" and options.vary is None:
        raise MlrunError("a validation curve needs an option to vary.", VARY_ADVICE)
    if isinstance(options.vary, str) and not set("={") & set(options.vary):
        raise MlrunError(VARY_FAULT, VARY_ADVICE)


def default_curve_scheme(kind: str) -> str:
    return "bootstrap" if kind == "bias-variance" else "cv"


def check_explain(settings: Mapping[str, Any]) -> None:
    given = Settings(settings)
    named = given.take_named(*options_of(ExplainOptions))
    options = configure(ExplainOptions, named)
    names = [*named, *given.take_named("plot")]
    if chosen := next((name for name in names if name in ("row", "row-id")), None):
        idle = [name for name in names if name != chosen]
    else:
        chosen = "only mistakes"
        idle = [name for name in names if name in _OF_IMPORTANCE and options.only == "mistakes"]
    if idle:
        raise MlrunError(f"--{idle[0]} does not apply with --{chosen}.", "Leave one of them out.")
    check_judges(options.metric)
    _require_plain(_scheme(given), "an explanation")


def check_rank(settings: Mapping[str, Any], method: str | None) -> None:
    """`method` is None until the data has decided it."""
    named = Settings(settings).take_named(*SEARCH_OPTIONS)
    for name in named if method and method not in SEARCHES else ():
        raise MlrunError(
            f"--{name} does not apply to {method}, which scores single attributes.",
            "It belongs to --method forward, backward or genetic.",
        )
    check_judges(named.get("metric"))


def check_recommend(settings: Mapping[str, Any]) -> None:
    given = Settings(settings)
    listing = given.take_named(*options_of(ListOptions))
    if "user" in listing:
        for name in given.take_named(*_OF_VALIDATION):
            raise MlrunError(
                f"--{name} does not apply with --user, "
                "which learns from all ratings and validates nothing."
            )
        return
    for name in listing:
        raise MlrunError(f"--{name} applies to a user's top items.", "Name the user with --user.")
    if (scheme := _scheme(given)).name not in SCHEME_NAMES:
        raise MlrunError(
            f"{scheme.name} validation cannot be used here.", f"Use one of {listed(SCHEME_NAMES)}."
        )


def _scheme(given: Settings, default: str = "cv") -> Scheme:
    return given.take_scheme(default, given.take_value("test"))


def _require_plain(scheme: Scheme, purpose: str) -> None:
    if scheme.name not in PLAIN_SCHEMES:
        raise MlrunError(
            f"{purpose} cannot use {scheme.name} validation.",
            "Use --validation cv, holdout or loo, or --test FILE.",
        )
