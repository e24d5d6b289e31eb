"""`mlrun.experiment`."""

from typing import Any

from mlrun.api.compare import run_comparison
from mlrun.api.outputs import Outputs
from mlrun.api.settings import Settings
from mlrun.experiments.definition import read_definition
from mlrun.experiments.options import SHIPPED
from mlrun.experiments.sources import normalised
from mlrun.reports.comparison import ComparisonReport
from mlrun.support.errors import located
from mlrun.support.files import PathLike, find_file
from mlrun.validation.schemes import SCHEME_OPTIONS


def experiment(
    file: PathLike, *, html: PathLike | None = None, **settings: Any
) -> ComparisonReport:
    """Run the comparison that a YAML file describes, or what its store still lacks of it.

    The settings are those of `compare`, and override the file's.
    """
    path = find_file(file, SHIPPED)
    defined, overrides = read_definition(path), normalised(Settings(settings).take_rest())
    if "validation" in overrides:
        for name in SCHEME_OPTIONS:
            defined.pop(name, None)
    if "metric" in overrides or "metrics" in overrides:
        defined.pop("metric", None)
        defined.pop("metrics", None)
    merged = {**defined, **overrides}
    data, learners, per_fold = (merged.pop(key, None) for key in ("data", "learners", "per-fold"))
    outputs = Outputs(path, html=html, others=[per_fold])
    with located(str(path)):
        report = run_comparison(data, learners, per_fold, outputs, merged)
    outputs.write_page(report, "experiment", [file], settings)
    return report
