import sys

import pytest

from mlrun import MlrunError
from mlrun.spec.component import with_options
from mlrun.spec.registry import Registry
from mlrun.validation.learner import learners


@pytest.fixture
def spec_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(text, encoding="utf-8"):
        (tmp_path / "spec.yaml").write_bytes(text.encode(encoding))
        return "spec.yaml"

    return write


@pytest.mark.parametrize(
    "spec",
    [
        "knn -k 3 --votes inverse --no-normalise",
        "KNN --k=3 --votes=Inverse --normalise off",
        "{learner: knn, k: 3, votes: inverse, normalise: no}",
        {"learner": "knn -k 3", "votes": "inverse", "normalise": False},
    ],
)
def test_every_form_gives_the_same_learner(spec):
    learner = learners.build(spec)
    assert (learner.k, learner.votes, learner.normalise) == (3, "inverse", False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_spec_file_reads_as_editors_save_it(spec_file, encoding):
    text = "# Für die Übung, größere Nachbarschaft\r\nLearner: knn\r\nK: '3'\r\n"
    assert learners.build(spec_file(text, encoding)) == learners.build("knn -k 3")


def test_words_override_a_file_through_its_wrappers(spec_file):
    learner = learners.build(spec_file("learner: knn\nk: 3\nfilters: [impute]"), ["-k", "7"])
    assert (learner.name, learner.base.k) == ("filtered", 7)


def test_paths_reach_nested_options():
    spec = {"learner": "vote", "members": ["knn", "oner"], "filters": ["discretise"]}
    changed = with_options(learners.build(spec), {"members.0.k": 5, "filters.discretise.bins": 4})
    assert (changed.base.members[0].k, changed.filters[0].bins) == (5, 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "learner: knn\n\nvote: inverse",
            "spec.yaml:3: knn has no option 'vote'. Did you mean 'votes'?\n"
            "  See them all: mlrun learners knn",
        ),
        ("learner: knn\nvotes: invers", "not 'invers'. Did you mean 'inverse'?"),
        (
            "learner: oner\nmin-bucket: 0",
            "spec.yaml:2: 'min-bucket' takes a whole number (at least 1)",
        ),
        (
            "learner: nave-bayes",
            "spec.yaml:1: there is no learner 'nave-bayes'. Did you mean 'naive",
        ),
        ("learner: knn\nfilters:\n  - impute\n  - {filter: pca, n: 2}", "spec.yaml:4: pca has no"),
        ("learner: knn\ntune:\n  k: [1, -3]", "spec.yaml:3: 'k' takes"),
        ("learner: knn\nk: 1\nk: 3", "spec.yaml:3: 'k' is given twice"),
        ("learner: knn\n\tk: 3", "spec.yaml:2: this is not valid YAML"),
        ("k: 3\ntune: {learner: [knn, c45]}", "so its options would have no effect"),
        ("k: 3", "spec.yaml: this does not name a learner"),
        ("", "spec.yaml: this does not name a learner"),
        ("learner: vote", "vote needs the option 'members'"),
        ("learner: spec.yaml", "Does a spec file name itself?"),
        ("learner: " + "[" * 5000, "at most 40 levels"),
        ("learner: &a [*a]", "at most 40 levels"),
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)),
            "Aliases and files count as often as they are used",
        ),
        ("#" * 1_000_001, "at most 1,000,000 bytes"),
        ("learner: knn\ntune: {k: {from: 1, to: 1000000000}}", "at most 10,000 values"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_gets_its_place_and_a_way_out(spec_file, text, message):
    with pytest.raises(MlrunError) as error:
        learners.build(spec_file(text))
    assert message in str(error.value)


def test_a_tag_runs_nothing(spec_file, tmp_path):
    with pytest.raises(MlrunError):
        learners.build(spec_file("learner: !!python/object/apply:os.mkdir [made]"))
    assert not (tmp_path / "made").exists()


def test_another_package_registers_through_its_entry_point(tmp_path, monkeypatch):
    registry = Registry("gadget", "mlrun.gadgets")
    monkeypatch.setattr(sys, "gadgets", registry, raising=False)
    (tmp_path / "extra-1.dist-info").mkdir()
    (tmp_path / "extra-1.dist-info/METADATA").write_text("Name: extra\nVersion: 1")
    (tmp_path / "extra-1.dist-info/entry_points.txt").write_text("[mlrun.gadgets]\nmine = extra")
    (tmp_path / "extra.py").write_text(
        "import sys, dataclasses, mlrun.spec.component as c\n"
        "@sys.gadgets.register('mine')\n@dataclasses.dataclass\nclass Mine(c.Component): pass"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert registry.build("mine").spec() == {"gadget": "mine"}


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [
        ("bagging --base knn -k3 --no-normalise", "bagging --base 'knn -k 3 --no-normalise'"),
        ("{learner: bagging, base: knn, base.k: 3}", "bagging --base 'knn -k 3'"),
        (
            "vote --members oner --members knn --members.1.k 3",
            "vote --members oner --members 'knn -k 3'",
        ),
        (
            "{learner: c45, tune: {confidence: {from: .1, to: .2, step: .1}}}",
            "{learner: c45, tune: {confidence: [0.1, 0.2]}}",
        ),
        ("trees.J48", "J48"),
        ("C4.5", "c45"),
        (
            "Bagging -W weka.classifiers.trees.REPTree -- -M 2 -V 0.001 -N 3 -S 1 -L -1 -I 0.0",
            "Bagging",
        ),
        (
            "{learner: tuned-knn.yaml, tuning: {metric: mae}}",
            "{learner: tuned-knn.yaml, metric: mae}",
        ),
    ],
)
def test_other_ways_to_say_the_same(typed, meaning):
    assert learners.build(typed) == learners.build(meaning)


@pytest.mark.parametrize(
    "words", ["J48 --confidence 0.1", "IBk -K 3", "SMO -C 3.0", "knn -k 3", "mlp --hidden 4,2"]
)
def test_a_learner_is_shown_in_its_shortest_form(words):
    assert str(learners.build(words)) == words


def test_deeply_nested_learners_are_shown_in_words_that_can_be_read_and_typed():
    learner = learners.build("tuned --base knn --tune '{k: [1, 5]}' --calibrate --interval 0.9")
    assert str(learner) == (
        r"""conformal --base "calibrated --base \"tuned --base knn """
        r'''--tune '{\\\"k\\\": [1, 5]}'\""'''
    )
    assert learners.build(str(learner)) == learner
