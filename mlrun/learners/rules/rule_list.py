"""An ordered list of rules, of which the first that fits a row decides."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.learners.columns import cell_text, check_table, label_counts
from mlrun.support.stored import stored
from mlrun.support.text import decimals, one_line
from mlrun.validation.learner import Model


@stored("rule-list-model")
@dataclass(frozen=True, eq=False)
class RuleList(Model):
    target: Attribute
    attributes: tuple[Attribute, ...]
    starts: np.ndarray
    """Rule i has the conditions `starts[i]:starts[i + 1]`. The last rule has none."""
    columns: np.ndarray
    ranges: np.ndarray
    """[condition, 0:2]: the lowest and highest value that passes."""
    class_weights: np.ndarray
    """[rule, class]: the training rows that it decided."""

    def __post_init__(self) -> None:
        rules, count = len(self.starts) - 1, len(self.columns)
        if rules < 1 or self.class_weights.shape != (rules, len(self.target.labels)):
            raise ValueError("the rules do not match their classes")
        if self.starts[0] or (np.diff(self.starts) < 0).any() or (self.starts[-2:] != count).any():
            raise ValueError("the rules do not match their conditions")
        exist = (self.columns >= 0) & (self.columns < len(self.attributes))
        if self.ranges.shape != (count, 2) or not exist.all():
            raise ValueError("a condition's attribute does not exist")
        sizes, codes = label_counts(self.attributes)[self.columns], self.ranges[:, 0]
        if not ((sizes < 0) | ((codes >= 0) & (codes < sizes))).all():
            raise ValueError("a condition's label does not exist")

    def predict(self, features: Table) -> np.ndarray:
        shares = self.class_weights / self.class_weights.sum(axis=1, keepdims=True)
        return shares[self._fired(features)]

    def describe(self) -> str:
        rules = [self._rule_text(rule) for rule in range(len(self.class_weights))]
        ending = ["", f"Number of Rules : {len(rules)}"]
        return "\n".join(["JRIP rules:", "===========", "", *rules, *ending])

    def explain(self, row: Table) -> str:
        (rule,), count = self._fired(row), len(self.class_weights)
        if rule == count - 1:
            return f"No rule with conditions fits, so the last decides:\n{self._rule_text(rule)}"
        tested = dict.fromkeys(self.columns[self.starts[rule] : self.starts[rule + 1]].tolist())
        cells = [(self.attributes[column], row.column(column)[0]) for column in tested]
        values = ", ".join(f"{one_line(a.name)} = {cell_text(a, value)}" for a, value in cells)
        return (
            f"Rule {rule + 1} of {count} is the first that fits:\n{self._rule_text(rule)}\n"
            f"The row has {values}."
        )

    def facts(self) -> dict[str, float | str]:
        return {"size": len(self.class_weights), "conditions": len(self.columns)}

    def _fired(self, features: Table) -> np.ndarray:
        check_table(features, self.attributes)
        values = {column: features.column(column) for column in set(self.columns.tolist())}
        conditions = list(zip(self.columns.tolist(), self.ranges.tolist(), strict=True))
        fired, waiting = np.full(len(features), -1), np.arange(len(features))
        for rule, (start, end) in enumerate(pairwise(self.starts.tolist())):
            rows = waiting
            for column, (low, high) in conditions[start:end]:
                cells = values[column][rows]
                rows = rows[(cells >= low) & (cells <= high)]
            fired[rows] = rule
            waiting = waiting[fired[waiting] < 0]
        return fired

    def _rule_text(self, rule: int) -> str:
        tests = map(self._condition_text, range(self.starts[rule], self.starts[rule + 1]))
        weights = self.class_weights[rule]
        answer = f"{one_line(self.target.name)}={cell_text(self.target, weights.argmax())}"
        counts = (decimals(each, 2) for each in (weights.sum(), weights.sum() - weights.max()))
        cover = "/".join(count if "." in count else f"{count}.0" for count in counts)
        return f"{' and '.join(tests)} => {answer} ({cover})"

    def _condition_text(self, condition: int) -> str:
        attribute, (low, high) = self.attributes[self.columns[condition]], self.ranges[condition]
        sign, value = ("<=", high) if low == -np.inf else (">=", low)
        sign = sign if attribute.is_numeric else "="
        return f"({one_line(attribute.name)} {sign} {cell_text(attribute, value)})"
