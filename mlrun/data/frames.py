"""A table as a pandas DataFrame."""

from typing import Any

import numpy as np
import pandas as pd

from mlrun.data.attribute import Attribute
from mlrun.data.cell_texts import as_datetimes
from mlrun.data.table import Table


def to_frame(table: Table) -> pd.DataFrame:
    values = table.values
    columns = {at: _as_pandas(each, values[:, at]) for at, each in enumerate(table.attributes)}
    frame = pd.DataFrame(columns, index=pd.RangeIndex(len(table)))
    return frame.set_axis([attribute.name for attribute in table.attributes], axis="columns")


def _as_pandas(attribute: Attribute, values: np.ndarray) -> Any:
    if attribute.is_numeric:
        return as_datetimes(values) if attribute.type == "date" else values
    codes = np.nan_to_num(values, nan=-1).astype(np.intp)
    if attribute.is_nominal:
        return pd.Categorical.from_codes(codes, categories=list(attribute.labels))
    return np.array([*attribute.labels, None], object)[codes]
