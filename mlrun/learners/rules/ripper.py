"""RIPPER: rules for one class after another, from the rarest to the commonest."""

from dataclasses import dataclass, replace

import numpy as np

from mlrun.data.ranks import Codes, Ranks, codes_of_rows, distinct_counts
from mlrun.data.task import Task
from mlrun.learners.columns import label_counts
from mlrun.learners.ranked_rows import RankedRows
from mlrun.learners.rules.holdout import Holdout
from mlrun.learners.rules.rule_list import RuleList
from mlrun.learners.rules.rule_search import Columns, RuleSearch, SearchSettings
from mlrun.spec.options import option
from mlrun.support.java_random import JavaRandom
from mlrun.validation.baseline import class_weights
from mlrun.validation.learner import Learner, learners
from mlrun.validation.own_seed import own_seed_option, seed_of
from mlrun.validation.splits import splits_forward


@learners.register("ripper")
@dataclass(frozen=True, kw_only=True)
class Ripper(Learner):
    """Learn a short list of if-then rules. Weka calls this JRip."""

    parts: int = option(
        3, "One of so many parts of the rows prunes a rule; the others grow it.", at_least=2
    )
    min_cover: float = option(2.0, "The least weight of its class that a rule covers.", at_least=0)
    optimisations: int = option(
        2, "How often every rule is reconsidered.", at_least=0, at_most=1000
    )
    prune: bool = option(True, "Whether rules are pruned and reconsidered.")
    own_seed: int | None = own_seed_option()

    def fit(self, train: Task, seed: int) -> RuleList:
        ranks, rows, *_ = RankedRows.of(train)
        codes, random = codes_of_rows(ranks.codes, rows), JavaRandom(seed_of(self, seed))
        columns = _columns(train, ranks, codes)
        totals = class_weights(train)
        *rarer, commonest = (label for label in totals.argsort(kind="stable") if totals[label])
        settings = SearchSettings(self.min_cover, self.optimisations, self.prune)
        rules, decided = [], []
        train = train if splits_forward(train) else replace(train, times=None)
        for label in rarer:
            classes, weights, waiting = train.classes, train.weights, np.ones(len(train), bool)
            if label not in classes:
                continue
            holdout = Holdout(train, label, self.parts, random)
            search = RuleSearch(settings, columns, codes, classes == label, weights, holdout)
            for rule in search.run():
                fired = rule.rows[waiting[rule.rows]]
                if len(fired):
                    waiting[fired] = False
                    rules.append(rule.conditions)
                    decided.append(np.bincount(classes[fired], weights[fired], len(totals)))
            codes, train = codes_of_rows(codes, np.flatnonzero(waiting)), train.take(waiting)
        rest = np.bincount(train.classes, train.weights, len(totals))
        decided.append(rest if rest.any() else np.arange(len(totals)) == commonest)

        conditions = np.concatenate([np.empty((0, 3), np.int64), *rules])
        return RuleList(
            train.target,
            train.features.attributes,
            np.cumsum([0, *map(len, rules), 0]),
            conditions[:, 0].copy(),
            _as_values(conditions, ranks, columns),
            np.array(decided, np.float64),
        )


def _columns(train: Task, ranks: Ranks, codes: Codes) -> Columns:
    labels = label_counts(train.features.attributes)
    is_numeric = labels < 0
    # The ranks' own number of levels counts the test rows' values too, so it would leak.
    values = distinct_counts(codes)[is_numeric].sum()
    return Columns(np.diff(ranks.starts), is_numeric, int(labels.clip(0).sum() + 2 * values))


def _as_values(conditions: np.ndarray, ranks: Ranks, columns: Columns) -> np.ndarray:
    column, low, high = conditions.T
    is_at_least = high == columns.sizes[column]
    is_at_most = columns.is_numeric[column] & ~is_at_least
    value = ranks.levels[ranks.starts[column] + np.where(is_at_least, low, high)]
    bounds = np.where(is_at_most, -np.inf, value), np.where(is_at_least, np.inf, value)
    return np.stack(bounds, axis=1)
