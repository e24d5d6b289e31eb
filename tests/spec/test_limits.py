import pytest

from mlrun import MlrunError
from mlrun.validation.learner import learners


def test_files_that_name_each_other_count_together(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for at in range(15):
        members = f"[{at + 1}.yaml, {at + 1}.yaml]"
        (tmp_path / f"{at}.yaml").write_text(f"learner: vote\nmembers: {members}")
    (tmp_path / "15.yaml").write_text("learner: zeror")
    assert len(learners.build("10.yaml").members) == 2
    with pytest.raises(MlrunError, match="100,000 values"):
        learners.build("0.yaml")


def test_a_mapping_that_names_itself_has_a_depth():
    spec = {}
    spec["learner"] = spec
    with pytest.raises(MlrunError, match="at most 40 levels"):
        learners.build(spec)


def test_a_weka_string_has_a_depth():
    with pytest.raises(MlrunError, match="at most 40 levels"):
        learners.build("Bagging -W " + "Bagging -- -W " * 300 + "ZeroR")


@pytest.mark.parametrize("wrapper", ["filtered", "bagging"])
def test_a_deep_learner_has_a_short_name_that_builds_it_again(wrapper):
    spec = "knn -k 3"
    for _ in range(30):
        spec = {"learner": wrapper, "base": spec}
    learner = learners.build(spec)
    assert len(str(learner)) < 20_000
    assert learners.build(str(learner)) == learner
