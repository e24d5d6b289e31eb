"""A model's worst mistakes on pictures, as thumbnails."""

import base64
import io
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mlrun.data.picture_columns import picture_columns
from mlrun.data.pictures import open_picture
from mlrun.data.retyping import as_texts
from mlrun.data.table import Table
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


def worst_mistakes(scored: Predictions, features: Table) -> list[Mistake]:
    """The wrong classes that were given most surely, or the largest errors. A row that was tested
    several times is shown once."""
    if not (columns := picture_columns(features.attributes)):
        return []
    codes = features.column(columns[0])[scored.rows]
    if scored.kind == "classification":
        sureness = scored.predicted[np.arange(len(scored)), scored.decisions]
        badness = np.where(scored.decisions != scored.outcomes, 1 + sureness, 0)
    else:
        badness = np.abs(scored.predicted - scored.outcomes)
    worst = np.argsort(-badness, kind="stable")
    worst = worst[(badness[worst] > 0) & ~np.isnan(codes[worst])]
    worst = worst[np.sort(np.unique(scored.rows[worst], return_index=True)[1])][:MOST_SHOWN]
    if scored.kind == "classification":
        actual = list(as_texts(scored.target, scored.outcomes[worst]))
        labels = scored.target.labels
        predicted = [f"{labels[scored.decisions[at]]} ({sureness[at]:.0%})" for at in worst]
    else:
        actual, predicted = (
            [readable(number) for number in each[worst]]
            for each in (scored.outcomes, scored.predicted)
        )
    paths = [features.attributes[columns[0]].labels[int(code)] for code in codes[worst]]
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
