"""A wrong argument is named before any data is read."""

import shlex

import pytest

WRONG = {
    "evaluate iris.arff --learner knn --folds 1": "--folds takes",
    "evaluate iris.arff --learner kn": "no learner 'kn'",
    "evaluate iris.arff --learner tree": "no learner 'tree'",
    "evaluate iris.arf --learner knn": "no such file",
    "evaluate iris.arff --model absent.model": "cannot read",
    "evaluate iris.arff --learner knn --filter imput": "no filter",
    "evaluate iris.arff --learner knn --validation lou": "no scheme",
    "evaluate iris.arff --learner knn --test absent.arff": "no such file",
    "evaluate iris.arff --learner knn --costs absent.yaml": "no such file",
    "evaluate iris.arff --learner knn -k 0": "'k' takes",
    "curve validation iris.csv --learner knn --vary k": "--vary takes one option and its values.",
    "evaluate iris.arff --learner knn --fold 3": "Did you mean '--folds'",
    "evaluate iris.arff --learner logistic --bogus": "no option 'bogus'",
    "evaluate iris.arff --learner J48 -C 2": "'confidence' takes",
    "evaluate iris.arff --learner 'J48 -Z'": "-Z is not supported",
    "evaluate iris.arff --learner bagging --base 'knn --vote equal'": "Did you mean 'votes'",
    "evaluate iris.arff --learner bagging --base knn -k 0": "'k' takes",
    "evaluate iris.arff --learner knn --filter 'select --top 0'": "'top' takes",
    "evaluate iris.arff --learner knn --folds 5 --validation holdout": "does not apply",
    "evaluate iris.arff --learner knn --require 'acuracy>0.5'": "Did you mean 'accuracy'",
    "train iris.arff --learner c45 --min-leaf x -o iris.model": "takes",
    "train iris.arff --learner c45 -o absent/iris.model": "does not exist",
    "compare iris.arff --learner knn --learner J49": "no learner 'J49'",
    "compare iris.arff --learner knn --learner 'knn -k x'": "'k' takes",
    "compare iris.arff --learner knn --metric kappa,acuracy": "no metric 'acuracy'",
    "compare iris.arff --learner knn --per-fold folds.doc": "which format",
    "curve roc iris.arff --learner knn --plot roc.gif": ".png",
    "curve roc iris.arff --learner knn --learner 'c45 -k 3'": "no option 'k'",
    "curve roc iris.arff --learner knn --bins 3": "does not apply",
    "curve learning iris.arff --learner knn --metric acuracy": "no metric",
    "explain iris.arff --learner knn --row 3 --shuffles 2": "does not apply",
    "rank iris.arff --method info-gain --folds 3": "does not apply",
    "recommend iris.csv --top 3": "--user",
    "project iris.arff --components 2 --variance 0.5": "Give one",
    "associate vote.arff -N x": "takes",
    "outliers iris.arff -k 0": "'k' takes",
    "cluster iris.arff --learner kmean": "no learner",
    "cluster iris.arff --sweep 8-2": "--sweep takes",
    "cluster iris.arf": "no such file",
    "describe iris.arf": "no such file",
    "convert iris.arff iris.doc": "which format",
    "compare iris.arff absent.arff --learner knn": "no such file",
    "convert iris.arff out.csv --filter imput": "no filter",
    "rank iris.arff --metric acuracy": "no metric",
    "recommend iris.csv --validation bootstrap": "cannot be used here",
    "explain iris.arff --learner knn --validation training": "cannot use training",
    "curve bias-variance iris.arff --learner knn --folds 3": "several predictions",
    "predict absent.model iris.arff -o out.xlsx": "CSV",
    "experiment absent.yaml": "no such file",
    "results absent.sqlite": "cannot read",
    "learners kn": "no learner",
    "predict absent.model iris.arff": "cannot read",
}


@pytest.mark.parametrize("line", WRONG)
def test_a_wrong_argument_is_named_before_the_data_is_read(cli, tmp_path, line):
    for name in ("iris.arff", "iris.csv", "vote.arff"):
        (tmp_path / name).write_text("")  # reading it would be an error of its own
    assert WRONG[line] in cli(*shlex.split(line), status=2).stderr
