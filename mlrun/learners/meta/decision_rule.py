"""What the learners share that change another's decisions and nothing else."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.meta.wrapping import Wrapper, WrappingModel, own_out_of_fold
from mlrun.spec.options import REQUIRED, option
from mlrun.validation.answers import Answers
from mlrun.validation.learner import (
    Learner,
    Model,
    OutOfFoldFit,
    fit_model,
    predict_variants,
)


class RuleModel(WrappingModel):
    def decided(self, base: Answers) -> Answers:
        raise NotImplementedError

    def answer(self, features: Table) -> Answers:
        return self.decided(self.model.answer(features))


@dataclass(frozen=True, kw_only=True)
class DecisionRule(Wrapper):
    base: Learner = option(REQUIRED, "The learner that gives the probabilities.")

    def rule_for(self, train: Task) -> RuleModel:
        """The rule around an empty `Model()`, so that a wrong label is refused before any fit."""
        raise NotImplementedError

    def fit(self, train: Task, seed: int) -> Model:
        return replace(self.rule_for(train), model=fit_model(self.base, train, seed))

    def fit_out_of_fold(self, train: Task, seed: int) -> OutOfFoldFit | None:
        rule = self.rule_for(train)
        if not (fit := own_out_of_fold(self.base, train, seed)):
            return None
        model, rows, predicted = fit
        return replace(rule, model=model), rows, rule.decided(Answers(predicted)).predicted

    def update(self, model: Model, new: Task, earlier_weight: float, seed: int) -> Model:
        assert isinstance(model, RuleModel)
        return replace(model, model=self.base.update(model.model, new, earlier_weight, seed))

    @classmethod
    def predict_variants(
        cls, variants: Sequence[Self], train: Task, features: Table, seed: int
    ) -> Iterator[Answers]:
        """Rules around one base share its fit, so tuning a threshold costs one fit a fold."""
        rules = [variant.rule_for(train) for variant in variants]
        names = [str(variant.base) for variant in variants]
        bases = dict(zip(names, (variant.base for variant in variants), strict=True))
        results = predict_variants(list(bases.values()), train, features, seed)
        answers = dict(zip(bases, results, strict=True))
        return (rule.decided(answers[name]) for rule, name in zip(rules, names, strict=True))
