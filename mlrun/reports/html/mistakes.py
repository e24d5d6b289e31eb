"""A model's worst mistakes on pictures, as thumbnails."""

import base64
import io
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mlrun.analysis.rows import worst_mistakes
from mlrun.data.picture_columns import picture_columns
from mlrun.data.pictures import open_picture
from mlrun.data.table import Table
from mlrun.reports.prediction_table import decoded_target
from mlrun.support.errors import MlrunError
from mlrun.support.text import printable, readable
from mlrun.validation.predictions import Predictions

MOST_SHOWN = 24
_SIDE = 160


class Mistake(NamedTuple):
    thumbnail: str
    """A data URL."""
    file: str
    actual: str
    predicted: str


def picture_mistakes(scored: Predictions, features: Table) -> list[Mistake]:
    if not (columns := picture_columns(features.attributes)):
        return []
    pictures, codes = features.attributes[columns[0]], features.column(columns[0])
    wrong = worst_mistakes(scored.take(~np.isnan(codes[scored.rows])), MOST_SHOWN)
    if wrong.kind == "classification":
        actual, labels = (
            decoded_target(wrong.target, wrong.outcomes).tolist(),
            decoded_target(wrong.target, wrong.decisions),
        )
        predicted = list(map("{} ({:.0%})".format, labels, wrong.answers.confidence))
    else:
        actual, predicted = (
            list(map(readable, wrong.outcomes)),
            list(map(readable, wrong.predicted)),
        )
    paths = [pictures.labels[int(code)] for code in codes[wrong.rows]]
    names = (printable(Path(path).name) for path in paths)
    return list(map(Mistake, map(_thumbnail, paths), names, actual, predicted))


def _thumbnail(path: str) -> str:
    try:
        picture = open_picture(path, _SIDE)
    except MlrunError:  # a learner that ignores the pictures has not met the fault
        return "data:,"
    picture.thumbnail((_SIDE, _SIDE))
    picture.info.clear()
    picture.save(stream := io.BytesIO(), "JPEG", quality=90)
    return f"data:image/jpeg;base64,{base64.b64encode(stream.getvalue()).decode()}"
