"""A fitted random forest: its predictions, its description and its explanations."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.learners.trees.temperature import tempered
from mlrun.learners.trees.tree import Trees, path_to, require_sound
from mlrun.learners.trees.wording import number, ranking
from mlrun.support.stored import stored
from mlrun.support.text import aligned, counted, decimals
from mlrun.validation.learner import Model


@stored("forest-model")
@dataclass(frozen=True, eq=False)
class RandomForestModel(Model):
    attributes: tuple[Attribute, ...]
    target: Attribute
    batches: tuple[Trees, ...]
    tried: int
    out_of_bag_error: float | None
    """The error rate or root mean squared error; None if it is unknown."""
    out_of_bag_wanted: bool
    smoothing: float
    temperature: float

    def __post_init__(self) -> None:
        fitting = [batch.fits(self.attributes, self.target) for batch in self.batches]
        require_sound(bool(fitting) and all(fitting) and self.smoothing >= 0)
        require_sound(self.temperature > 0)

    @property
    def tree_count(self) -> int:
        return sum(len(batch.roots) for batch in self.batches)

    def predict(self, features: Table) -> np.ndarray:
        means, trees = np.zeros((len(features), len(self.target.labels) or 1)), self.tree_count
        # Weka divides the summed probabilities by their total, which decides ties.
        is_summed = self.target.is_nominal and self.batches[0].share is not None
        for batch in self.batches:
            batch.add_predictions(means, features.cells, part=1.0 if is_summed else 1 / trees)
        if is_summed:
            means /= means.cumsum(axis=1)[:, -1:]
        if not self.target.is_nominal:
            return means[:, 0]
        return tempered(smoothed(means, trees, self.smoothing), self.temperature)

    def importance(self) -> np.ndarray:
        """Each attribute's part of all that the tests gain in information or squared error."""
        gains = np.zeros(len(self.attributes))
        for batch in self.batches:
            tests = batch.child_count > 0
            gains += np.bincount(
                batch.column[tests], (batch.gain * batch.weight)[tests], len(gains)
            )
        return gains / (gains.sum() or 1)

    def describe(self) -> str:
        error = self.out_of_bag_error
        if not self.out_of_bag_wanted:
            out_of_bag = "Out-of-bag error: not worked out"
        elif error is None:
            out_of_bag = "Out-of-bag error: unknown, as every tree drew every row"
        elif self.target.is_nominal:
            out_of_bag = f"Out-of-bag error: {decimals(100 * error)} %"
        else:
            out_of_bag = f"Out-of-bag root mean squared error: {number(error)}"
        lines = [
            f"Random forest of {counted(self.tree_count, 'tree')}, trying {self.tried:,} of "
            f"{counted(len(self.attributes), 'attribute')} at each node",
            "",
            f"Mean size of a tree: {decimals(self._size() / self.tree_count, 1)}",
            out_of_bag,
            *([f"Temperature: {decimals(self.temperature, 2)}"] if self.temperature != 1 else []),
            "",
            ranking(
                "Attribute importance, as a part of all gain", self.attributes, self.importance()
            ),
        ]
        return "\n".join(lines).rstrip()

    def explain(self, row: Table) -> str:
        answers, tests = zip(*(_paths(batch, row.values) for batch in self.batches), strict=True)
        each = np.concatenate(answers)
        if self.target.is_nominal:
            votes, means = np.bincount(each.argmax(axis=1), minlength=each.shape[1]), each.mean(0)
            order = [at for at in np.argsort(-means, kind="stable")[:10] if means[at] > 0]
            predicted = self.predict(row)[0]
            rows = [(self.target.labels[at], votes[at], f"{predicted[at]:.3f}") for at in order]
            summary = aligned([("class", "trees for it", "probability"), *rows])
        else:
            low, high = np.quantile(each, [0.05, 0.95], method="nearest")
            summary = (
                f"The mean of the trees is {number(self.predict(row)[0])}; "
                f"90% of them lie from {number(low)} to {number(high)}."
            )
        title, per_tree = "Tests on the row's path, per tree", np.sum(tests, axis=0) / len(each)
        return f"{summary}\n\n{ranking(title, self.attributes, per_tree, 10)}".rstrip()

    def facts(self) -> dict[str, float | str]:
        leaves = sum(int(np.count_nonzero(batch.child_count == 0)) for batch in self.batches)
        return {"size": self._size(), "leaves": leaves}

    def _size(self) -> int:
        return sum(len(batch.kind) for batch in self.batches)


def smoothed(means: np.ndarray, trees: np.ndarray | int, smoothing: float) -> np.ndarray:
    """The trees' mean probabilities, with `smoothing` more trees that favour no class."""
    share = smoothing / (trees + smoothing)
    return means * (1 - share) + share / means.shape[1]


def _paths(batch: Trees, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each tree's answer for one row, and how often their paths test each attribute."""
    answers, tests = np.zeros((len(batch.roots), batch.class_count or 1)), np.zeros(batch.width)
    parents = batch.parents()
    for tree, ends in enumerate(batch.ends_of_row(values)):
        for node, share in ends:
            entries = slice(*batch.starts[node : node + 2])
            part = share / batch.weight[node] if batch.class_count else share
            answers[tree, batch.label[entries]] += part * batch.amount[entries]
            for test, _ in path_to(node, parents):
                tests[batch.column[test]] += share
    return answers, tests
