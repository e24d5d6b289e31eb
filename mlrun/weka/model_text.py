"""Models in Weka's words. Most describe themselves so; these are the ones that do not."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, replace
from typing import Any, NamedTuple

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.problem import Problem
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.data.writers.weka_cells import rounding_speller
from mlrun.reports.weka_layout import padded
from mlrun.saving.trained import TrainedModel, damage_reported
from mlrun.spec.component import layers
from mlrun.support.errors import MlrunError
from mlrun.support.text import decimals, java_double, one_line
from mlrun.validation.learner import learners
from mlrun.weka.option_text import class_with_options, relation_after


class Subject(NamedTuple):
    """A model, with what it was fitted on."""

    learner: Any
    model: Any
    header: Task
    """The training rows if they are at hand, or else one blank row."""
    relation: str

    def text(self) -> str:
        special = _TEXTS.get(self.learner.name)
        return special(self) if special else self.model.describe().strip("\n") + "\n"

    def inner(self, learner: Any, model: Any) -> str:
        """A member's text. Its own training rows are not at hand."""
        blank = self.header.take([0]).with_weights(np.zeros(1))
        return Subject(learner, model, blank, self.relation).text()


def model_text(trained: TrainedModel, train: Problem | None) -> str:
    attributes = trained.schema.features
    blank = Table(attributes, np.full((1, len(attributes)), np.nan))
    header = train.task if train else Task(blank, trained.schema.target, np.zeros(1), np.zeros(1))
    with damage_reported(trained.origin):
        return Subject(trained.learner, trained.model, header, trained.data_name).text()


def graph(trained: TrainedModel) -> str:
    model: Any = trained.model
    while not hasattr(model, "dot"):
        if (model := getattr(model, "model", None)) is None:
            raise MlrunError(f"-g draws a single tree, and {trained.learner} gives none.")
    wording, preset = model.wording(), learners.preset_of(layers(trained.learner)[-1])

    def quoted(text: str) -> str:
        return '"' + re.sub(r"""["'\\%]""", r"\\\g<0>", text) + '"'

    def node_line(number: int, node: int | None, parent: int) -> str:
        if wording.is_leaf(node):
            return f"N{number} [label={quoted(wording.leaf(node, parent))} shape=box style=filled ]"
        return f"N{number} [label={quoted(wording.name(node))} ]"

    numbers = {0: 0}
    lines = [
        f"digraph {preset.short_name.removesuffix('Tree') if preset else ''}Tree {{",
        node_line(0, 0, 0),
    ]
    for number, (_, parent, node, condition) in enumerate(wording.steps(), 1):
        numbers[node] = number
        lines.append(f"N{numbers[parent]}->N{number} [label={quoted(condition)}]")
        lines.append(node_line(number, node, parent))
    return "\n".join([*lines, "}", "", ""])


def matrix_text(costs: np.ndarray) -> str:
    places = 2 if (np.abs(costs - costs.round()) >= 0.01).any() else 0
    width = len(str(int(np.abs(costs).max()))) + bool((costs < 0).any()) + 3 * bool(places)
    return "".join("".join(f" {padded(c, width, places)}" for c in row) + "\n" for row in costs)


def _stump(subject: Subject) -> str:
    tree, target = subject.model.tree, subject.model.target
    if not tree.child_count[0]:
        return subject.model.describe() + "\n"
    attribute: Attribute = subject.model.attributes[tree.column[0]]
    name, value = one_line(attribute.name), float(tree.value[0])
    if attribute.is_nominal:
        tests = [f"{name} {sign} {one_line(attribute.labels[int(value)])}" for sign in ("=", "!=")]
        probes = [value, (value + 1) % max(len(attribute.labels), 2), np.nan]
    else:
        tests = [f"{name} {sign} {java_double(value)}" for sign in ("<=", ">")]
        probes = [value, np.nextafter(value, np.inf), np.nan]
    tests.append(f"{name} is missing")
    answers = tree.predict(np.repeat(np.array(probes)[:, None], tree.width, axis=1)).tolist()
    labels = list(map(one_line, target.labels))
    said = [labels[row.index(max(row))] if labels else java_double(row) for row in answers]
    lines = ["Decision Stump", "", "Classifications", "", *map("{} : {}".format, tests, said)]
    if labels:
        lines += ["", "Class distributions", ""]
        for test, row in zip(tests, answers, strict=True):
            lines += [test, "\t".join([*labels, ""]), "\t".join([*map(java_double, row), ""])]
    return "\n".join([*lines, ""])


def _neighbours(subject: Subject) -> str:
    weighted = {"inverse": "inverse-distance-weighted ", "similarity": "similarity-weighted "}
    kind = weighted.get(subject.learner.votes, "")
    using = f"using {subject.model.k} {kind}nearest neighbour(s) for classification"
    return f"IB1 instance-based classifier\n{using}\n"


def _bayes(subject: Subject) -> str:
    model = subject.model
    if subject.learner.distribution != "multinomial":
        return model.describe() + "\n\n"
    labels = list(map(one_line, model.nominal.target.labels))
    words = (one_line(each.name) for each in model.attributes if each.is_numeric)
    spell = rounding_speller(2)
    shares = spell(np.exp(model.log_shares).ravel()).reshape(-1, len(labels)).tolist()
    return "\n".join(
        [
            f"The independent probability of a class\n{'-' * 38}",
            *map("{}\t{}".format, labels, spell(model.nominal.prior)),
            f"\nThe probability of a word given the class\n{'-' * 41}",
            *(
                "\t".join([word, *row, ""])
                for word, row in [("", labels), *zip(words, shares, strict=True)]
            ),
            "",
        ]
    )


def _network(subject: Subject) -> str:
    text = subject.model.describe() + "\n"
    return text if subject.learner.ad_tree else text.replace("Using ADTree", "not using ADTree", 1)


def _linear(subject: Subject) -> str:
    return "\n" + replace(subject.model, findings={}).describe()


def _adaboost(subject: Subject) -> str:
    committee, base = subject.model, subject.learner.base or learners.build("stump")
    texts = [subject.inner(base, member) for member in committee.members]
    if len(texts) == 1:
        return f"AdaBoostM1: No boosting possible, one classifier used!\n{texts[0]}\n"
    weights = (decimals(weight, 2) for weight in committee.weights)
    members = "".join(map("{}\n\nWeight: {}\n\n".format, texts, weights))
    heading = "AdaBoostM1: Base classifiers and their weights: "
    return f"{heading}\n\n{members}Number of performed Iterations: {len(texts)}\n"


def _bagging(subject: Subject) -> str:
    base = class_with_options(subject.learner.base or learners.build("REPTree"))
    return f"Bagging with {subject.learner.size} iterations and base learner\n\n{base}"


def _forest(subject: Subject) -> str:
    from mlrun.learners.trees.random_tree import RandomTree, RandomTreeOptions

    forest = subject.learner
    shared = {each.name: getattr(forest, each.name) for each in fields(RandomTreeOptions)}
    tree = class_with_options(RandomTree(**shared, units="weka"))
    return (
        f"RandomForest\n\nBagging with {forest.trees} iterations and base learner\n\n"
        f"{tree} -do-not-check-capabilities"
    )


def _members(subject: Subject) -> Iterator[str]:
    return map(subject.inner, subject.learner.members, subject.model.members)


def _vote(subject: Subject) -> str:
    rule = subject.learner.combine
    rule = "Majority Voting" if rule == "winner" else rule.capitalize()
    names = "".join(f"\t{class_with_options(member)}\n" for member in subject.learner.members)
    return (
        f"Vote combines the probability distributions of these base learners:\n{names}"
        f"using the '{rule}' combination rule \n\nAll the models:\n\n"
        + "\n".join(_members(subject))
    )


def _stacking(subject: Subject) -> str:
    members, combiner = "\n".join(_members(subject)), subject.model.combiner
    meta = subject.inner(subject.learner.combiner or learners.build("zeror"), combiner)
    return f"Stacking\n\nBase classifiers\n\n{members}\n\nMeta classifier\n\n{meta}"


def _cost_weighted(subject: Subject) -> str:
    learner = subject.learner
    how = "reweighted training instances" if learner.reweight else _LEAST_COST
    return (
        f"CostSensitiveClassifier using {how}\n\n{class_with_options(learner.base)}\n\n"
        f"Classifier Model\n{subject.inner(learner.base, subject.model.model)}\n\n"
        f"Cost Matrix\n{matrix_text(learner.matrix_for(subject.header.target))}"
    )


_LEAST_COST = "minimized expected misclasification cost"  # as Weka spells it


def _filtered(subject: Subject) -> str:
    from mlrun.data.dataset import Dataset
    from mlrun.data.writers.arff import arff_pieces
    from mlrun.filters.numbering import class_position

    learner, header = subject.learner, subject.header
    if header.weights.any():
        learner = learner.with_drawn_seeds(header)
    first = header.take([0])
    first = first.with_features(subject.model.chain.apply(first.features))
    steps = " ".join(map(class_with_options, learner.filters))
    relation = relation_after(subject.relation, learner.filters)
    is_selection, attributes = _is_selection(learner), list(first.features.attributes)
    first_word = next((at for at, each in enumerate(attributes) if each.is_word), len(attributes))
    place = len(attributes) if is_selection else min(class_position(first), first_word)
    attributes.insert(place, first.target)
    empty = Dataset(relation, Table(attributes, np.empty((0, len(attributes)))), np.empty(0))
    arff = "".join(arff_pieces(empty, False, 6))
    inner = subject._replace(header=first, relation=relation).inner(
        learner.base, subject.model.model
    )
    if not is_selection:
        opening = f"FilteredClassifier using {class_with_options(learner.base)} on data filtered"
        return f"{opening} through {steps}\n\nFiltered Header\n{arff}\n\nClassifier Model\n{inner}"
    report = subject.model.chain.describe()
    return (
        f"AttributeSelectedClassifier:\n\n{report}\n\nHeader of reduced data:\n{arff}\n\n"
        f"Classifier Model\n{inner}"
    )


def _is_selection(learner: Any) -> bool:
    """Whether it is AttributeSelectedClassifier rather than FilteredClassifier."""
    names = [step.name for step in getattr(learner, "filters", ())]
    return learner.name == "filtered" and learner.own_seed is None and names == ["select"]


def with_selection_report(trained: TrainedModel, train: Task) -> TrainedModel:
    """Weka's report as the description of the kept columns, so that a model file has it too."""
    if not _is_selection(trained.learner):
        return trained
    from mlrun.weka.selection import selection_text

    model: Any = trained.model
    report = selection_text(trained.learner.filters[0], train)  # type: ignore[attr-defined]
    chain = replace(model.chain, steps=(replace(model.chain.steps[0], description=report),))
    return replace(trained, model=replace(model, chain=chain))


_TEXTS: Mapping[str, Callable[[Subject], str]] = {
    "stump": _stump,
    "naive-bayes": _bayes,
    "bayes-net": _network,
    "knn": _neighbours,
    "linear": _linear,
    "adaboost": _adaboost,
    "bagging": _bagging,
    "random-forest": _forest,
    "vote": _vote,
    "stacking": _stacking,
    "cost-weighted": _cost_weighted,
    "filtered": _filtered,
}
