import os
import subprocess
import sys
from dataclasses import dataclass

import pytest

from mlrun.saving.format_1.migration import ADDED_OPTIONS
from mlrun.saving.model_file import load_model
from mlrun.saving.nodes import Decoder
from mlrun.saving.objects import Builder, Writer
from mlrun.support.errors import MlrunError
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


def test_an_added_option_reaches_the_specs_inside_a_spec(monkeypatch):
    monkeypatch.setitem(ADDED_OPTIONS, "knn", {"added": 5})
    with pytest.raises(MlrunError, match="knn has no option 'added'"):
        load_model(HERE / "format-1/tuned.regression.model")


def test_a_plugin_without_tags_opens_its_old_models_and_saves_new_ones(tmp_path):
    folder = HERE / "format-1/plug-in"
    script = (
        "import sys, nearest_mean, mlrun\n"
        "mlrun.train('iris.arff', 'nearest-mean --shrink 2', 'new.model')\n"
        "for model in sys.argv[1], 'new.model':\n"
        "    print(int(mlrun.evaluate('iris.arff', model=model).summary['correct']))"
    )
    command = sys.executable, "-c", script, folder / "iris.model"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(folder), *sys.path])}
    assert subprocess.check_output(command, cwd=tmp_path, env=environment).split() == [b"131"] * 2
