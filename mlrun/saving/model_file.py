"""The container: a ZIP archive of `model.json` and numbered blocks of bytes."""

import json
from dataclasses import fields
from types import SimpleNamespace
from typing import Any, BinaryIO, get_args, get_origin
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from mlrun.data.attribute import Attribute, AttributeType
from mlrun.data.reading.plan import Column
from mlrun.data.reading.schema import Profile
from mlrun.saving.format_1.migration import migrate
from mlrun.saving.nodes import Decoder
from mlrun.saving.objects import Builder, Writer
from mlrun.saving.trained import TrainedModel, damage_reported
from mlrun.spec.component import configure, settings_of
from mlrun.support.errors import MlrunError, located
from mlrun.support.files import PathLike, as_path, file_errors
from mlrun.support.memory import require_memory
from mlrun.support.outputs import atomic_write
from mlrun.support.stored import stored_fields

FORMAT = 2
MOST_UNPACKED_BYTES = 8 * 10**9
MOST_JSON_BYTES = 200 * 10**6

_PIECE_BYTES = 2**20
_INDEX = "model.json"
_FIELDS = {name: own for name, own in stored_fields(TrainedModel).items() if own != "origin"}


def save_model(trained: TrainedModel, path: PathLike) -> None:
    with (
        atomic_write(path) as stream,
        ZipFile(_forward_only(stream), "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):

        def store(block: Any) -> int:
            number = len(archive.filelist)
            archive.writestr(f"blocks/{number}", memoryview(block))
            return number

        writer = Writer(store)
        index = {name: writer.value(getattr(trained, own)) for name, own in _FIELDS.items()}
        index = {"mlrun_model_format": FORMAT, **index, "objects": writer.objects}
        archive.writestr(_INDEX, json.dumps(index, allow_nan=False))
        _check_size(archive)


def _forward_only(stream: BinaryIO) -> Any:
    """Given the chance, zipfile seeks back, which a descriptor or a device only pretends to do."""
    return SimpleNamespace(write=stream.write, flush=stream.flush)


def load_model(path: PathLike) -> TrainedModel:
    file = str(as_path(path))
    with file_errors(path, "read"), as_path(path).open("rb") as stream, located(file):
        if not stream.seekable():
            raise MlrunError("a model cannot be read from a pipe.", "Name its file.")
        if stream.read(2) != b"PK":
            raise _not_a_model()
        with damage_reported(file), ZipFile(stream) as archive:
            index = _index(archive)
            unread = {entry.filename for entry in archive.filelist}

            def block(number: int) -> np.ndarray:
                unread.remove(f"blocks/{number}")  # once each, or the size limit would not hold
                return _unpacked(archive, f"blocks/{number}")

            decoder = Decoder(index.pop("objects"), block)
            stored = decoder.values(index)
            if stored["mlrun_model_format"] == 1:
                migrate(decoder.objects)
            # The learner is built first, and so imports the classes of its model.
            build = Builder().value
            values = {own: build(stored[name]) for name, own in _FIELDS.items() if name in stored}
            return _checked(TrainedModel(**values, origin=file))


def _unpacked(archive: ZipFile, name: str) -> np.ndarray:
    """Piece by piece, so that a large array is not held twice."""
    content = np.empty(archive.getinfo(name).file_size, np.uint8)
    with archive.open(name) as stream:
        for start in range(0, len(content), _PIECE_BYTES):
            content.data[start : start + _PIECE_BYTES] = stream.read(_PIECE_BYTES)
    return content


def _index(archive: ZipFile) -> dict[str, Any]:
    if _INDEX not in archive.namelist():
        raise _not_a_model()
    require_memory(2 * _check_size(archive), "this model", "Use a machine with more.")
    index = json.loads(archive.read(_INDEX))
    if index["mlrun_model_format"] > FORMAT:
        raise MlrunError(
            f"this model has format {index['mlrun_model_format']}, from a newer mlrun; this "
            f"one reads format {FORMAT}.",
            "Upgrade mlrun.",
        )
    return index


def _check_size(archive: ZipFile) -> int:
    size = sum(entry.file_size for entry in archive.filelist)
    if size > MOST_UNPACKED_BYTES or archive.getinfo(_INDEX).file_size > MOST_JSON_BYTES:
        raise MlrunError(
            f"a model unpacks to at most {MOST_UNPACKED_BYTES / 1e9:g} GB, "
            f"{MOST_JSON_BYTES / 1e6:g} MB of it text.",
            "Train a smaller one.",
        )
    return size


def _checked(trained: TrainedModel) -> TrainedModel:
    for field in fields(trained):
        expected: Any = tuple if get_origin(field.type) is tuple else field.type
        if not isinstance(getattr(trained, field.name), expected):
            raise TypeError(f"'{field.name}' has the wrong type")
    if trained.group_hashes.ndim != 1:
        raise TypeError("its groups are not a list")
    schema = trained.schema
    if not all(isinstance(each, Attribute | None) for each in (schema.time, schema.weight)):
        raise TypeError("its time or its weight is no column")
    texts, plan = [*schema.ids, *schema.optional], schema.plan
    for column in plan.columns:
        configure(Column, settings_of(column))
        texts += [column.name, column.unit, *column.missing, *column.kept, *plan.missing]
    if {each.name for each in schema.attributes}.difference(plan.names):
        raise TypeError("its plan lacks a column")
    if np.array(schema.profiles, float).shape != (len(schema.attributes), len(Profile._fields)):
        raise TypeError("its profiles do not fit its columns")
    for attribute in schema.attributes:
        texts += [attribute.name, attribute.date_format, *attribute.labels]
        if type(attribute.digits) is not int or attribute.digits > 2:
            raise TypeError("an attribute's padding is not a width")
        if attribute.type not in get_args(AttributeType):
            raise TypeError("an attribute has an unknown type")
    classes = (len(schema.target.labels),) if schema.target.is_nominal else ()
    if trained.baseline.shape != classes or not all(isinstance(text, str) for text in texts):
        raise TypeError("its schema does not hold together")
    return trained


def _not_a_model() -> MlrunError:
    return MlrunError(
        "this is not an mlrun model file.",
        "Name the model before the data. To make one: mlrun train DATA --learner L -o FILE",
    )
