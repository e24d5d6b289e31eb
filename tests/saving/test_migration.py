import os
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass

import pytest

from mlrun.saving import migration
from mlrun.saving.model_file import load_model
from mlrun.saving.nodes import Decoder
from mlrun.saving.objects import Builder, Writer
from mlrun.support.stored import stored
from tests.saving.keep_models import HERE


@stored("test-line", slope="m")
@dataclass(frozen=True)
class Line:
    slope: float


def test_a_field_is_stored_under_its_declared_name():
    writer = Writer(store=None)
    reference = writer.value(Line(2.0))
    assert writer.objects == [{"is": "record", "type": "test-line", "fields": {"m": 2.0}}]
    assert Builder().value(Decoder(writer.objects, block=None).value(reference)) == Line(2.0)


def test_two_classes_cannot_share_a_tag():
    with pytest.raises(TypeError, match="the tag 'test-line' already belongs to"):
        stored("test-line")(type("Curve", (), {}))


def test_a_step_reaches_the_specs_inside_a_spec(monkeypatch):
    migration.migrate_spec({})  # so that the real steps register with the real table
    monkeypatch.setattr(migration, "_SPEC_STEPS", defaultdict(list))
    migration.migrates_spec("learner", "knn")(lambda spec: spec.update(k=5))
    model = load_model(HERE / "format-1/tuned.regression.model")
    assert model.learner.base.k == 5


def test_a_plugin_without_tags_opens_its_old_models_and_saves_new_ones(tmp_path):
    folder = HERE / "format-1/plug-in"
    script = (
        "import sys, nearest_mean, mlrun\n"
        "mlrun.train('iris.arff', 'nearest-mean --shrink 2', 'new.model')\n"
        "for model in sys.argv[1], 'new.model':\n"
        "    print(int(mlrun.evaluate('iris.arff', model=model).summary['correct']))"
    )
    command = sys.executable, "-c", script, folder / "iris.model"
    environment = os.environ | {"PYTHONPATH": str(folder)}
    assert subprocess.check_output(command, cwd=tmp_path, env=environment).split() == [b"131"] * 2
