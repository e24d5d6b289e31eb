"""The options that say which column plays which part."""

from typing import Literal

from mlrun.spec.options import option
from mlrun.support.record import Record


class Roles(Record):
    """Columns as the user named them, before any data is read."""

    class_: str | None = option(
        None,
        "The column to predict: a name, a number from 1, first or last. By default the last that "
        "is no identifier.",
    )
    task: Literal["classification", "regression"] | None = option(
        None, "Whether the class holds labels or quantities. By default its values decide."
    )
    ignore: tuple[str, ...] = option((), "Columns to leave out: names, numbers or ranges (2-5).")
    id: str | None = option(
        None, "The column that names the rows, or 'none'. By default an evident one in a CSV."
    )
    group: str | None = option(None, "A column whose rows stay together when data is split.")
    time: str | None = option(
        None,
        "A column of dates or numbers that says when each row happened, or 'none'. Models are then "
        "tested on later rows than they learn from. By default a date that a CSV is sorted by.",
    )
    row_weights: str | None = option(None, "A column that says how much each row counts.")
    copies: Literal["together", "apart"] | None = option(
        None,
        "Whether rows with equal predictors stay together when data is split. By default they do "
        "in a CSV that is evidently padded with copies.",
    )
