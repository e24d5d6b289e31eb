"""Weka's Apriori as a preset."""

from typing import get_args

from mlrun.mining.associations.apriori import Measure
from mlrun.spec.presets import Preset, one_of

PRESETS = (
    Preset(
        "weka.associations.Apriori",
        "apriori",
        {"rank-by": "confidence"},
        {
            "-N": "rules",
            "-T": one_of({str(at): {"rank-by": name} for at, name in enumerate(get_args(Measure))}),
            "-C": "bound",
            "-D": "step",
            "-U": "highest-support",
            "-M": "lowest-support",
            "-I": {"itemsets": True},
            "-Z": {"skip-first-label": True},
            "-R": {},
            # The Explorer copies these two at the values that switch them off.
            "-S": one_of({"-1": {}}),
            "-c": one_of({"-1": {}}),
        },
    ),
)
