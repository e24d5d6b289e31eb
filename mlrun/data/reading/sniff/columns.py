"""Each column's type and spelling: as an option, a plan or a model states it, or else guessed."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from math import isnan

from mlrun.data.attribute import Attribute, AttributeType
from mlrun.data.columns import namesakes, pick_columns
from mlrun.data.picture_columns import name_pictures
from mlrun.data.reading.apply import as_cells, marks_of
from mlrun.data.reading.plan import Column, Doubt, Plan, Remarks
from mlrun.data.reading.schema import Profile
from mlrun.data.reading.sniff.date_spelling import (
    file_date_order,
    trained_first_year,
    with_century,
    with_date_spelling,
)
from mlrun.data.reading.sniff.evidence import Evidence
from mlrun.data.reading.sniff.number_spelling import file_decimal, with_number_spelling
from mlrun.data.reading.sniff.sentinels import sentinels_beyond, sentinels_in
from mlrun.data.reading.sniff.types import with_label_marks, with_type
from mlrun.data.reading.sources.batch import Batch, RawColumn, Stored
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.missing import MISSING_AMONG_LABELS, known_shapes
from mlrun.data.reading.values.numbers import parse_number
from mlrun.support.errors import MlrunError
from mlrun.support.text import listed
from mlrun.support.threads import thread_map

_PATHS_TRIED = 100


def with_columns(
    plan: Plan,
    batches: Callable[[], Iterable[Batch]],
    stated: Stated,
    is_na_bare: bool,
    remarks: Remarks,
) -> Plan:
    """The plan's columns have only their names so far. Types are guessed only for training data,
    which is one batch."""
    columns = _pinned_columns(plan, stated, remarks)
    if stated.trained is not None:
        columns = _trained_columns(columns, stated)
        return _with_spellings(replace(plan, columns=tuple(columns)), batches(), stated, remarks)
    (batch,) = batches()
    raws = [batch.columns[at] for at in plan.positions]
    columns = _typed_by_options(columns, stated)
    uses = stated.uses([Attribute(column.name) for column in columns])

    def typed(at: int) -> tuple[Column, Remarks]:
        column, raw, own = columns[at], raws[at], Remarks()
        if (use := uses.get(at)) not in (None, "classes") and column.type is None:
            column = replace(
                column, type="string" if use == "names" else "nominal", as_written=use == "keys"
            )
        if column.type is None:
            column = _guessed(column, raw, plan, own)
            if at not in uses and _holds_pictures(column, raw, plan, stated):
                column, own = replace(column, type="picture"), Remarks()
                own.note_column(
                    "Read as pictures: COLUMNS; --id or --ignore leaves them out.", column.name
                )
        if (
            uses.get(at) == "classes"
            and column.type == "numeric"
            and not _is_whole(column, raw, plan)
        ):
            column = replace(column, type="nominal")
        if column.type == "date" and not isinstance(raw, Stored):
            column = with_century(column, raw, batch.lines, own)
        elif column.type == "nominal" and not (
            plan.missing or column.kept or column.missing or isinstance(raw, Stored)
        ):
            column = with_label_marks(column, raw, is_na_bare, own)
        return column, own

    for at, (column, own) in enumerate(thread_map(typed, range(len(columns)), may_be_quick=True)):
        columns[at] = column
        remarks.add(own)
    plan = _with_spellings(replace(plan, columns=tuple(columns)), [batch], stated, remarks)

    def with_sentinels(column: Column, raw: RawColumn) -> Column:
        if column.type != "numeric" or plan.missing:
            return column
        marks = sentinels_in(column, raw, plan.decimal)
        return (
            replace(column, missing=tuple(dict.fromkeys(column.missing + marks)))
            if marks
            else column
        )

    return replace(plan, columns=tuple(map(with_sentinels, plan.columns, raws)))


def _pinned_columns(plan: Plan, stated: Stated, remarks: Remarks) -> list[Column]:
    """With what --reading and --date-format say of them."""
    columns, pinned = list(plan.columns), stated.pinned.columns
    places = namesakes(stated.pinned.names, plan.names) if pinned else []
    for column, at in zip(pinned, places, strict=True):
        if at is not None:
            columns[at] = replace(column, name=columns[at].name)
    if pinned and stated.trained is None:
        absent = (each for each, at in zip(pinned, places, strict=True) if at is None)
        if names := [f"'{each.name}'" for each in absent if each.role != "ignored"]:
            raise MlrunError(
                f"the plan of --reading has columns that are not here: {listed(names)}.",
                f"The columns here are: {listed(plan.names)}.",
            )
        # A plan that names its predictors names them all.
        is_partial = all(each.role != "predictor" for each in pinned)
        remarks.doubts += [
            Doubt(
                f"the plan of --reading lacks the column '{columns[at].name}'.",
                "Add it to the plan.",
                column=columns[at].name,
            )
            for at in sorted(set(range(len(columns))).difference(places))
            if not is_partial
        ]
    order, pattern = stated.options.date_order, stated.options.date_pattern
    if order or pattern:
        # Numbers may be dates by a pattern such as yyyyMMdd, unless options name the dates.
        dated = pick_columns([Attribute(name) for name in plan.names], stated.options.date_columns)
        for at in dated or range(len(columns)):
            columns[at] = replace(columns[at], date_order=order, date_pattern=pattern)
    return columns


def _typed_by_options(columns: list[Column], stated: Stated) -> list[Column]:
    options = stated.options
    choices: dict[AttributeType, tuple[str, ...]] = {
        "numeric": options.numeric_columns,
        "nominal": options.nominal_columns,
        "string": options.string_columns,
        "picture": options.picture_columns,
        "date": options.date_columns,
    }
    named, kinds = [Attribute(column.name) for column in columns], dict[int, AttributeType]()
    for kind, chosen in choices.items():
        for at in pick_columns(named, chosen):
            if kinds.setdefault(at, kind) != kind:
                raise MlrunError(
                    f"both --{kinds[at]}-columns and --{kind}-columns name the column "
                    f"'{columns[at].name}'."
                )
            columns[at] = replace(columns[at], type=kind, as_written=kind == "nominal")
    return columns


def _trained_columns(columns: list[Column], stated: Stated) -> list[Column]:
    """Those that the model does not use stay text, so that nothing in them is a fault."""
    assert stated.trained is not None
    attributes = stated.trained.attributes
    places = namesakes([each.name for each in attributes], [each.name for each in columns])
    trained = dict(zip(places, zip(attributes, stated.trained.profiles, strict=True), strict=True))
    return [
        _trained_column(column, *trained[at], stated)
        if at in trained
        else Column(name=column.name, type="string")
        for at, column in enumerate(columns)
    ]


def _trained_column(
    column: Column, attribute: Attribute, profile: Profile, stated: Stated
) -> Column:
    earlier = stated.trained_columns[attribute.name]
    missing = earlier.missing
    if attribute.type == "numeric" and not stated.missing and not isnan(profile.missing_share):
        # Each new row is read by itself, and a single 999 may well be a measurement.
        missing += tuple(
            mark for mark in sentinels_beyond(profile.low, profile.high) if "-" in mark
        )
    is_date = attribute.type == "date"
    is_stated = column.date_order or column.date_pattern
    return replace(
        column,
        name=attribute.name,
        type=attribute.type,
        missing=missing,
        kept=tuple(MISSING_AMONG_LABELS.intersection(attribute.labels))
        if attribute.is_nominal
        else earlier.kept,
        truths=attribute.type == "numeric" and -1 <= profile.low <= profile.high <= 1,
        date_pattern=column.date_pattern if is_stated else earlier.date_pattern,
        first_year=column.first_year or (trained_first_year(earlier, profile) if is_date else None),
    )


def _guessed(column: Column, raw: RawColumn, plan: Plan, remarks: Remarks) -> Column:
    if isinstance(raw, Stored):
        is_dated = column.date_pattern and raw.attribute.type == "numeric"
        if is_dated and with_type(column, as_cells(raw), plan.missing, 0, Remarks()).type == "date":
            return replace(column, type="date")
        return replace(column, type=raw.attribute.type)
    return with_type(column, raw, plan.missing, len(plan.columns), remarks)


def _holds_pictures(column: Column, raw: RawColumn, plan: Plan, stated: Stated) -> bool:
    if column.type not in ("nominal", "string") or isinstance(raw, Stored):
        return False
    marks = {"", *marks_of(column, plan)}
    texts = [text for text in map(str.strip, raw.texts(slice(_PATHS_TRIED))) if text not in marks]
    return name_pictures(texts, stated.folder)


def _is_whole(column: Column, raw: RawColumn, plan: Plan) -> bool:
    if isinstance(raw, Stored):
        return True  # there is no text to keep
    numbers = map(parse_number, known_shapes(raw, marks_of(column, plan)))
    is_plain = all(number and not number.unit for number in numbers)
    fractions = (
        text.partition(".")[2] + text.partition(",")[2] for text in raw.distinct.cells.texts()
    )
    return is_plain and not any(map(str.strip, fractions, ["0"] * len(raw)))


def _with_spellings(plan: Plan, batches: Iterable[Batch], stated: Stated, remarks: Remarks) -> Plan:
    columns = list(plan.columns)
    evidence = {
        at: Evidence(column, marks_of(column, plan))
        for at, column in enumerate(columns)
        if column.type in ("numeric", "date")
    }
    for batch in batches if evidence else ():

        def add(at: int, batch: Batch = batch) -> None:
            raw = batch.columns[plan.positions[at]]
            if not isinstance(raw, Stored):
                evidence[at].add(raw, batch.lines)
            elif raw.unit and evidence[at].column.type == "numeric":
                evidence[at].signs[raw.unit] += 1

        list(thread_map(add, evidence, may_be_quick=True))
    numbers = [each for each in evidence.values() if each.column.type == "numeric"]
    is_assumed = not (stated.options.decimal or any(each.way("point", "comma") for each in numbers))
    plan = replace(plan, decimal=file_decimal(numbers, plan, stated))
    order = file_date_order(list(evidence.values()))
    for at, each in evidence.items():
        if each.column.type == "date":
            columns[at] = with_date_spelling(each, order, stated, remarks)
        else:
            columns[at] = with_number_spelling(each, plan, is_assumed, stated, remarks)
    return replace(plan, columns=tuple(columns))
