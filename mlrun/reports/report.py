"""What every command returns: a result that can be had as text, JSON or CSV."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from mlrun.data.dataset import Dataset
from mlrun.spec.component import caveats
from mlrun.support.errors import MlrunError
from mlrun.support.record import Record
from mlrun.support.text import aligned, listed, one_line, readable

if TYPE_CHECKING:
    import pandas as pd

    from mlrun.reports.charts.chart import Drawable

_ATTRIBUTES_LISTED = 24
_ROUNDING_NOISE = 1e-14


class Report(Record):
    """A subclass gives `text`, `content` and `columns`, and those of the rest that apply."""

    formats: ClassVar[tuple[str, ...]] = ("text", "json", "csv")

    def text(self) -> str:
        raise NotImplementedError

    def text_without_warnings(self) -> str:
        """For a reader who is shown the warnings right after it."""
        return self.text()

    def content(self) -> dict[str, Any]:
        """What `to_dict` gives beside the warnings, though it may still hold arrays and NaN."""
        raise NotImplementedError

    def columns(self) -> Mapping[str, Any]:
        """The main table, column by column."""
        raise NotImplementedError

    def row_columns(self) -> Mapping[str, Any]:
        """The result for each row, as `--predictions` and its like write it."""
        raise NotImplementedError

    def charts(self) -> Sequence["Drawable"]:
        """What `--plot` draws."""
        return ()

    def figures(self) -> Mapping[str, float]:
        """What `--require` can test."""
        return {}

    def baseline_figures(self, name: str) -> Mapping[str, float]:
        """One of `figures` for each baseline that has it, by the baseline's name."""
        return {}

    def references(self, reference: str, name: str) -> Mapping[str, Mapping[str, float]]:
        """For a condition on a figure and `baseline` or `previous`: the figures that have to meet
        it, which are several if this one sums up several, and for each what that word stands
        for, by title."""
        return {name: self.baseline_figures(name)}

    @property
    def warnings(self) -> Sequence[str]:
        return ()

    @property
    def failures(self) -> Sequence[object]:
        """The runs that gave no result."""
        return ()

    def to_dict(self) -> dict[str, Any]:
        """The JSON report as plain data; undefined figures are None."""
        return _plain({**self.content(), "warnings": self.warnings})

    def to_pandas(self) -> "pd.DataFrame":
        """The CSV report as a DataFrame."""
        import pandas as pd

        return pd.DataFrame(self.columns())

    def render(self, format: str = "text") -> str:
        if format == "text":
            return self.text() + "\n"
        if format == "json":
            import json

            return json.dumps(self.to_dict(), indent=2, allow_nan=False) + "\n"
        if format == "csv":
            from mlrun.data.writers.csv import csv_pieces

            return "".join(csv_pieces(self.columns()))
        raise MlrunError(f"there is no format '{format}'.", f"Choose from: {listed(self.formats)}.")

    def __str__(self) -> str:
        return self.text()

    __repr__ = __str__


def section(title: str, *paragraphs: str) -> str:
    """A part of a text report under Weka's kind of heading; nothing if it has no content."""
    body = "\n\n".join(filter(None, paragraphs))
    return body and f"=== {title} ===\n\n{body}"


def joined(*sections: str) -> str:
    return "\n\n".join(filter(None, sections))


def fields(values: Mapping[str, object]) -> str:
    """Lines such as `Relation:     iris`, with further lines of a value indented beneath it."""
    return "\n".join(
        f"{name + ':':<13} {value}".replace("\n", "\n" + " " * 14)
        for name, value in values.items()
        if value != ""
    )


def run_information(values: Mapping[str, object]) -> str:
    return section("Run information", fields(values))


def table(columns: Mapping[str, Iterable[object]], align: str = "<>") -> str:
    """Columns under their headings, as `aligned` lays them out; nothing if they have no rows."""
    rows = list(zip(*columns.values(), strict=True))
    return aligned([list(columns), *rows], align) if rows else ""


def figure_table(columns: Mapping[str, Any], align: str) -> str:
    return table({name: map(figure_text, cells) for name, cells in columns.items()}, align)


def figure_text(value: Any) -> str:
    """Four decimals, or four digits where that would say nothing or too much."""
    if not isinstance(value, float):
        return "?" if value is None else str(value)
    return readable(0 if abs(value) <= _ROUNDING_NOISE else value, digits=4)


def line_each(values: Iterable[object]) -> str:
    """The value of a field that lists learners, filters or notes."""
    return "\n".join(one_line(str(value)) for value in values)


def scheme_fields(component: object) -> dict[str, object]:
    """What was run, and where that is only the same method as the class of Weka's that it names."""
    return {"Scheme": one_line(str(component)), "Method": line_each(caveats(component))}


def data_fields(dataset: Dataset, roles: Mapping[str, str]) -> dict[str, object]:
    """The data's part of the run information. `roles` marks columns, by name."""
    attributes = dataset.attributes
    if len(attributes) <= _ATTRIBUTES_LISTED:
        rows: list[tuple[str, ...]] = [(a.name, a.type, roles.get(a.name, "")) for a in attributes]
    else:
        alike: dict[tuple[str, str], list[str]] = {}
        for attribute in attributes:
            key = attribute.type, roles.get(attribute.name, "")
            alike.setdefault(key, []).append(attribute.name)
        rows = [(listed(names, 3), *key) for key, names in alike.items()]
    weight = dataset.weights.sum()
    weighing = "" if (dataset.weights == 1).all() else f" (total weight {weight:.10g})"
    return {
        "Relation": one_line(dataset.name),
        "Instances": f"{len(dataset)}{weighing}",
        "Attributes": f"{len(attributes)}\n{aligned(rows, '<')}",
        "Notes": line_each(dataset.notes),
    }


def data_content(dataset: Dataset, roles: Mapping[str, str]) -> dict[str, Any]:
    """The `data` part of a JSON report."""
    return {
        "name": dataset.name,
        "file": dataset.origin,
        "instances": len(dataset),
        "attributes": [
            {"name": a.name, "type": a.type, "role": roles.get(a.name, "predictor")}
            for a in dataset.attributes
        ],
        "notes": dataset.notes,
    }


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return np.where(np.isfinite(value), value, np.array(None)).tolist()
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def whole_where_possible(counts: Any) -> Any:
    """Counts as integers unless row weights made them fractional, for the sake of shell scripts."""
    counts = np.asarray(counts)
    whole = (counts == counts.round()).all() and (np.abs(counts) < 2**53).all()
    return (counts.astype(np.int64) if whole else counts).tolist()


def columns_of(rows: Sequence[Mapping[str, Any]]) -> dict[str, list[Any]]:
    """The reverse of `records`."""
    return {name: [row[name] for row in rows] for name in rows[0]}


def records(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Columns as one mapping for each row."""
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
