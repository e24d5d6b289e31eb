"""A learner behind filters, which are fitted on its training rows alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.filter import Chain, Filter, fit_filters, fitted
from mlrun.learners.meta.wrapping import Wrapper
from mlrun.learners.weka_draws import (
    data_seeded,
    has_own_seed,
    needs_resampling,
    resampled,
    reseeded,
    takes_weights,
)
from mlrun.spec.options import REQUIRED, option
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.validation.answers import Answers
from mlrun.validation.learner import (
    BOTH_TASKS,
    Learner,
    MetaModel,
    Model,
    fit_model,
    learners,
    predict_in_groups,
    predict_variants,
)
from mlrun.validation.own_seed import seed_of
from mlrun.validation.preparation import Prepared, held_by, prepare


@stored("filtered-model")
@dataclass(frozen=True, eq=False)
class FilteredModel(MetaModel):
    chain: Chain
    model: Model

    def answer(self, features: Table) -> Answers:
        return self.model.answer(self.chain.apply(features))

    def describe(self) -> str:
        return f"{self.chain.describe()}\n\n{self.model.describe()}".lstrip("\n")

    def explain(self, row: Table) -> str | None:
        return self.model.explain(self.chain.apply(row))

    def facts(self) -> dict[str, float | str]:
        return self.model.facts()


@learners.register("filtered")
@dataclass(frozen=True, kw_only=True)
class Filtered(Wrapper):
    """Fit filters on the training rows, then a learner on what they give.

    `--filter` and a spec's `filters:` are short for this. Weka calls it FilteredClassifier.
    """

    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    base: Learner = option(REQUIRED, "The learner that gets the filtered rows.")
    filters: tuple[Filter, ...] = option((), "The filters, in the order in which they act.")
    own_seed: int | None = option(
        None, "With a row's text, it gives new seeds to filters and a base that have their own."
    )

    def __post_init__(self) -> None:
        if self.filters and any(each.error_columns for each in held_by(self)):
            raise MlrunError(
                "a filter ahead of bagging could change the measurements or their errors.",
                "Filter what each model drew: --base '{learner: knn, filters: [normalise]}'.",
            )

    def fit(self, train: Task, seed: int) -> FilteredModel:
        if not self._draws():
            chain, filtered = fit_filters(self._steps(), train, seed)
            return FilteredModel(chain, fit_model(self.base, filtered, seed))
        random = data_seeded(train, seed_of(self, seed))
        steps = [reseeded(step, random) for step in self._steps()]
        chain, filtered = fit_filters(steps, train, seed)
        if needs_resampling(self.base, filtered):
            filtered = resampled(filtered, random)
        return FilteredModel(chain, fit_model(reseeded(self.base, random), filtered, seed))

    def prepared(self, base: Task, seed: int) -> Learner:
        """The filters are fitted once, on `base`."""
        chain, filtered = fit_filters(self._steps(), base, seed)
        inner = prepare(self.base, filtered, seed)

        def fit_rows(train: Task, seed: int) -> FilteredModel:
            return FilteredModel(chain, fit_model(inner, fitted(chain, train)[1], seed))

        return Prepared(self, fit_rows)

    def _draws(self) -> bool:
        """Whether it draws seeds or rows, as Weka's FilteredClassifier does."""
        is_random = any(map(has_own_seed, (*self.filters, self.base)))
        return has_own_seed(self) and (is_random or not takes_weights(self.base))

    def with_drawn_seeds(self, train: Task) -> Self:
        """The filters and the base with the seeds that they get on these rows."""
        if not self._draws():
            return self
        random = data_seeded(train, seed_of(self, 1))
        steps = tuple(reseeded(step, random) for step in self.filters)
        return replace(self, filters=steps, base=reseeded(self.base, random))

    def update(self, model: Model, new: Task, earlier_weight: float, seed: int) -> Model:
        """The filters stay as they were fitted."""
        assert isinstance(model, FilteredModel)
        filtered = new.with_features(model.chain.apply(new.features))
        return replace(model, model=self.base.update(model.model, filtered, earlier_weight, seed))

    @classmethod
    def predict_variants(
        cls, variants: Sequence[Self], train: Task, features: Table, seed: int
    ) -> Iterator[Answers]:
        if any(variant._draws() for variant in variants):
            return super().predict_variants(variants, train, features, seed)

        def predict(steps: tuple[Filter, ...], bases: list[Learner]) -> list[Answers]:
            chain, filtered = fit_filters(steps, train, seed)
            return predict_variants(bases, filtered, chain.apply(features), seed)

        return predict_in_groups(((each._steps(), each.base) for each in variants), predict)

    def _steps(self) -> tuple[Filter, ...]:
        rests = (self.filters[at + 1 :] for at in range(len(self.filters)))
        after = (replace(self, filters=rest) if rest else self.base for rest in rests)
        return tuple(step.ahead_of(rest) for step, rest in zip(self.filters, after, strict=True))
