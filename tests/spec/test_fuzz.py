"""Mangled specs, Weka strings and conditions are understood or refused; nothing else escapes."""

import random
import re

import pytest

from mlrun import MlrunError
from mlrun.spec.requirements import parse_requirement
from mlrun.validation.learner import learners

PIECES = [*"{}[],:'\"\\-=.&*!%<> \n\t\x00", "--", "-W", "null", "1e999", "9" * 30, "-1", "é", "knn"]


def mangled(text, rng):
    tokens = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(tokens))
        tokens[at : at + rng.randint(0, 2)] = rng.sample([*PIECES, *tokens], rng.randint(0, 2))
    return "".join(tokens)


@pytest.mark.parametrize(
    ("parse", "text"),
    [
        (learners.build, "{learner: knn, filters: [{filter: pca}], tune: {k: {from: 1, to: 3}}}"),
        (learners.build, "{tune: {learner: [oner, {learner: knn, k: 3}]}, tuning: {blend: 2}}"),
        (learners.build, "{learner: cost-sensitive, base: &a oner, costs: {a: {b: 2}}}"),
        (learners.build, "vote --members 'knn -k 3' --members oner --weights 1,2"),
        (learners.build, 'SMO -C 1.0 -K "PolyKernel -E 2 -C 250007" -N 0'),
        (learners.build, "AdaBoostM1 -I 5 -W IBk -- -K 3 -I"),
        (parse_requirement, "recall[a b]>=90.5e0%"),
    ],
)
def test_mangled_text_is_parsed_or_refused(parse, text):
    rng, refused = random.Random(1), 0
    for _ in range(400):
        try:
            str(parse(mangled(text, rng)))
        except MlrunError:
            refused += 1
    assert 0 < refused < 400
