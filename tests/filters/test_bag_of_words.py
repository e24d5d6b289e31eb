import numpy as np
import pytest
from numpy.testing import assert_allclose

from mlrun.filters.filter import filters
from mlrun.support.errors import MlrunError
from mlrun.validation.learner import learners
from tests.filters.tasks import filtered, fit, names, task_of

TEXTS = ["the corn and the wheat", "Corn rose", None, "oil oil oil oil rose zinc"]
TASK = task_of({"text": TEXTS})


def test_words_are_counted_in_a_sparse_table():
    table = filtered("bag-of-words", TASK.take([0, 1, 2]))
    assert table.is_sparse
    assert names(table) == ["and", "corn", "rose", "the", "wheat"]
    assert table.values.tolist() == [[1, 1, 0, 2, 1], [0, 1, 1, 0, 0], [0] * 5]


def test_another_files_texts_are_read_by_the_training_vocabulary():
    transform, _ = fit("bag-of-words --weighting binary", TASK.take([1]))
    table = transform.apply(task_of({"text": ["barley", "a rose, a ROSE"]}).features)
    assert table.values.tolist() == [[0, 0], [0, 1]]


def test_tf_idf_has_smoothed_rarities_and_rows_of_length_one():
    table = filtered("bag-of-words --weighting tf-idf", task_of({"text": ["a b b", "a", ""]}))
    first = np.array([1 + np.log(4 / 3), 2 * (1 + np.log(4 / 2))])
    assert_allclose(table.values, [first / np.linalg.norm(first), [1, 0], [0, 0]])


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("--words 3", ["and", "corn", "rose"]),
        ("--words all --stop-words english,Oil", ["corn", "rose", "wheat", "zinc"]),
        ("--words 3 --no-lower-case --stop-words and", ["Corn", "corn", "rose"]),
    ],
)
def test_the_vocabulary_can_be_narrowed(options, kept):
    assert names(filtered(f"bag-of-words {options}", TASK)) == kept


@pytest.mark.parametrize(("classes", "size"), [(2, 2000), (3, 3000), (12, 10_000)])
def test_the_usual_vocabulary_grows_with_the_classes(classes, size):
    texts = [" ".join(f"w{row}x{at}" for at in range(900)) for row in range(12)]
    task = task_of({"text": texts}, [f"c{row % classes}" for row in range(12)])
    assert len(filtered("bag-of-words", task).attributes) == size


def test_a_word_never_takes_another_columns_name():
    task = task_of({"age": [1], "text": ["age class act"], "c": ["x"]})
    assert names(filtered("bag-of-words", task)) == ["age", "act", "text:age", "text:class", "c"]
    two = task_of({"text1": ["a"], "text2": ["a"]})
    assert names(filtered("bag-of-words", two)) == ["text1:a", "text2:a"]


def test_labels_are_read_as_text_only_when_asked():
    task = task_of({"review": ["very good", "bad", "very good"]})
    assert names(filtered("bag-of-words --columns review", task)) == ["bad", "good", "very"]
    with pytest.raises(MlrunError, match="bag-of-words found no text column"):
        fit("bag-of-words", task)


def test_common_pairs_follow_the_words_and_never_span_two_texts():
    task = task_of({"text": ["not good", "the end"] * 10 + ["good not"]})
    transform, _ = fit("bag-of-words --pairs --stop-words the", task)
    table = transform.apply(task_of({"text": ["Not good, not good", "good", "not bad"]}).features)
    assert names(table) == ["end", "good", "not", "not good"]
    assert table.values.tolist() == [[0, 2, 2, 2], [0, 1, 0, 0], [0, 0, 1, 0]]


def test_log_tf_idf_damps_repeats_and_halves_pairs():
    table = filtered("bag-of-words --weighting log-tf-idf --pairs", task_of({"text": ["a a"] * 10}))
    row = np.array([1 + np.log(2), 0.5])
    assert_allclose(table.values[0], row / np.linalg.norm(row))


@pytest.mark.parametrize(
    ("given", "learner", "used"),
    [
        ("", "logistic", "--weighting log-tf-idf --pairs"),
        ("", "bagging --base svm", "--weighting log-tf-idf --pairs"),
        ("--no-pairs", "mlp", "--weighting log-tf-idf --no-pairs"),
        ("--weighting binary", "logistic", "--weighting binary"),
        ("", "naive-bayes", ""),
        ("", "Logistic", ""),
        ("", "SMO", ""),
    ],
)
def test_the_learner_decides_a_weighting_that_was_not_named(given, learner, used):
    chosen = filters.build(f"bag-of-words {given}").ahead_of(learners.build(learner))
    assert chosen == filters.build(f"bag-of-words {used}")
