"""The result of `explain --row`: why one row gets its answer."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mlrun.analysis.rows import DescribedModel
from mlrun.data.matching import MatchedRows
from mlrun.reports.prediction_table import (
    answer_columns,
    contribution_scale,
    decoded_target,
    reason_columns,
    scale_note,
    with_row_ids,
)
from mlrun.reports.report import (
    Report,
    fields,
    figure_text,
    joined,
    line_each,
    records,
    section,
)
from mlrun.support.text import aligned, counted, one_line
from mlrun.validation.answers import Answers
from mlrun.validation.learner import Learner

if TYPE_CHECKING:
    from mlrun.analysis.contributions.reasons import Reasons

_MOST_PROBABILITIES = 10


class RowExplanation(Report):
    learner: Learner
    explained: DescribedModel
    rows: MatchedRows
    position: int
    answers: Answers
    """The model's answer, for a table of this one row."""
    account: str | None
    """The model's own, such as its path through a tree."""
    reasons: "Reasons"
    """All of them."""
    top: int

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.rows.dataset.warnings

    def text(self) -> str:
        rows, position = self.rows, self.position
        answer = {name: figure_text(cells.tolist()[0]) for name, cells in self._answer().items()}
        ids = (f"{name} {cells[position]}" for name, cells in rows.ids.items())
        information = {
            "Scheme": one_line(str(self.learner)),
            "Relation": one_line(rows.dataset.name),
            "Notes": line_each(rows.dataset.notes),
            "Row": one_line(", ".join([str(position + 1), *ids])),
            "Model": self.explained.description,
            "Actual": one_line(answer.get("actual", "")),
            "Predicted": one_line(answer["predicted"]),
            "Probability": self._probabilities(),
        }
        return joined(
            section("Prediction", fields(information)),
            self._contributions_text(),
            section("Why", self.account) if self.account else "",
        )

    def content(self) -> dict[str, Any]:
        (record,) = records(self._row_columns({}))
        return {
            "learner": self.learner.spec(),
            **record,
            "scale": contribution_scale(self.rows.target),
            "sampled": self.reasons.is_sampled,
            "baseline": float(self.reasons.baseline[0]),
            "contributions": records(self._contributions()),
        }

    def columns(self) -> dict[str, Any]:
        return self._row_columns(reason_columns(self.reasons.largest(self._shown)))

    @property
    def _shown(self) -> int:
        return min(self.top, len(self._contributions()["reason"]))

    def _contributions(self) -> dict[str, np.ndarray]:
        reasons, attributes = self.reasons, self.rows.features.attributes
        is_used = reasons.columns[0] >= 0
        names = [attributes[at].name for at in reasons.columns[0, is_used]]
        return {
            "attribute": np.array(names, object),
            "reason": reasons.names[0, is_used],
            "contribution": reasons.contributions[0, is_used],
        }

    def _contributions_text(self) -> str:
        _, names, values = self._contributions().values()
        baseline, shown = float(self.reasons.baseline[0]), self._shown
        parts = list(zip(map(one_line, names[:shown]), values.tolist(), strict=False))
        if len(names) > shown:
            parts.append((counted(len(names) - shown, "other"), float(values[shown:].sum())))
        lines = [
            ("baseline", figure_text(baseline)),
            *((name, "+" * (value > 0) + figure_text(value)) for name, value in parts),
            ("this row", figure_text(baseline + float(values.sum()))),
        ]
        note = one_line(scale_note(self.rows.target, self.reasons.is_sampled))
        return section("Contributions", aligned(lines, "<>"), note)

    def _row_columns(self, further: Mapping[str, Any]) -> dict[str, Any]:
        at = np.array([self.position])
        ids = {name: cells[at] for name, cells in self.rows.ids.items()}
        why = {"model": [self.explained.description], "explanation": [self.account]}
        return with_row_ids(at, ids, self._answer() | why | dict(further))

    def _answer(self) -> dict[str, np.ndarray]:
        target, outcomes = self.rows.target, self.rows.outcomes
        known = replace(target, labels=target.labels[: self.answers.predicted.shape[-1]])
        answer = answer_columns(known, self.answers)
        if outcomes is None:
            return answer
        return {"actual": decoded_target(target, outcomes[[self.position]]), **answer}

    def _probabilities(self) -> str:
        if not self.rows.target.is_nominal:
            return ""
        (shares,), labels = self.answers.predicted, self.rows.target.labels
        likeliest = np.argsort(-shares, kind="stable")[:_MOST_PROBABILITIES]
        return aligned([(labels[at], f"{shares[at]:.3f}") for at in likeliest])
