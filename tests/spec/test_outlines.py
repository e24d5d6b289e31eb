import random

import pytest

from mlrun.filters.filter_registry import filters
from mlrun.mining.registries import associators, clusterers, detectors, recommenders
from mlrun.spec.options import options_of
from mlrun.support.errors import MlrunError
from mlrun.validation.learner_registry import learners

REGISTRIES = (learners, filters, clusterers, detectors, associators, recommenders)
COMPONENTS = [pytest.param(each, name, id=name) for each in REGISTRIES for name in each.names()]
VALUES = ("0", "1", "3", "-1", "0.5", "none", "true", "x", "1,2", "knn", "knn -k 0", "impute")


def told(declared):
    return [(o.name, o.allowed, o.holds, o.is_switch) for o in options_of(declared).values()]


def refusal(call, *arguments):
    try:
        call(*arguments)
    except MlrunError as error:
        return str(error)


@pytest.mark.parametrize(("registry", "name"), COMPONENTS)
def test_an_outline_has_its_components_options(registry, name):
    assert told(registry.outline(name)) == told(registry.get(name))


@pytest.mark.parametrize("registry", REGISTRIES, ids=lambda each: each.package)
def test_the_check_refuses_only_what_building_refuses(registry):
    draw, refused = random.Random(1), 0
    names = {name: (name, ()) for name in registry.names()}
    names |= {each.short_name: (each.name, each.flags) for each in registry.presets}
    for typed, (name, weka_flags) in names.items():
        flags = [
            *(each.flag for each in options_of(registry.get(name)).values()),
            *weka_flags,
            "-k",
        ]
        for _ in range(40):
            pairs = [(draw.choice(flags), draw.choice(VALUES)) for _ in range(draw.randint(1, 2))]
            words = [word for pair in pairs for word in pair[: draw.choice([1, 2, 2, 2])]]
            if refusal(registry.check, typed, words):
                refused += 1
                assert refusal(registry.build, typed, words), (typed, words)
    assert refused > 10 * len(names)


@pytest.mark.parametrize("spec", ["knn.yaml", "auto", "{learner: knn}", "sklearn.svm.SVC"])
def test_other_forms_of_a_spec_are_left_to_building(spec):
    assert refusal(learners.check, spec, ["--bogus", "1"]) is None


@pytest.mark.parametrize("path", ["--members.1.k", "--members.knn.k"])
def test_a_path_leads_into_an_outlines_members(path):
    words = ["--members", "oner", "--members", "knn", path]
    assert refusal(learners.check, "vote", [*words, "3"]) is None
    assert "'k' takes" in refusal(learners.check, "vote", [*words, "0"])
