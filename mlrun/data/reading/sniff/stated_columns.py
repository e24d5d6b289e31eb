"""What options, a pinned plan or a model say of the columns, so that it is not guessed."""

from dataclasses import replace
from math import isnan
from typing import get_args

from mlrun.data.attribute import Attribute, AttributeType
from mlrun.data.columns import namesakes, pick_columns
from mlrun.data.reading.plan import Column, Diagnostics, Doubt, Plan
from mlrun.data.reading.schema import Profile
from mlrun.data.reading.sniff.date_spelling import trained_first_year
from mlrun.data.reading.sniff.sentinels import sentinels_beyond
from mlrun.data.reading.stated import Stated
from mlrun.data.reading.values.missing import MISSING_AMONG_LABELS
from mlrun.support.errors import MlrunError
from mlrun.support.text import listed


def with_stated_columns(
    plan: Plan, names: dict[int, str], stated: Stated, diagnostics: Diagnostics
) -> Plan:
    columns = tuple(Column(name=name) for name in names.values())
    plan = replace(plan, columns=columns, positions=tuple(names), missing=stated.missing)
    return replace(plan, columns=tuple(_stated_columns(plan, stated, diagnostics)))


def _stated_columns(plan: Plan, stated: Stated, diagnostics: Diagnostics) -> list[Column]:
    columns, options = _pinned(plan, stated, diagnostics), stated.options
    named = [Attribute(name) for name in plan.names]
    if options.date_format:
        # Numbers may be dates by a pattern such as yyyyMMdd, unless options name the dates.
        for at in pick_columns(named, options.date_columns) or range(len(columns)):
            columns[at] = replace(
                columns[at], date_order=options.date_order, date_pattern=options.date_pattern
            )
    if stated.trained is not None:
        attributes, profiles = stated.trained.attributes, stated.trained.profiles
        # Those that the model does not use stay text, so that nothing in them is a fault.
        trained = [Column(name=name, type="string") for name in plan.names]
        places = namesakes([each.name for each in attributes], plan.names)
        for place, attribute, profile in zip(places, attributes, profiles, strict=True):
            if place is not None:
                trained[place] = _as_trained(columns[place], attribute, profile, stated)
        return trained
    types: dict[int, AttributeType] = {}
    for type in get_args(AttributeType):
        for at in pick_columns(named, getattr(options, f"{type}_columns")):
            if types.setdefault(at, type) != type:
                raise MlrunError(
                    f"both --{types[at]}-columns and --{type}-columns name the column "
                    f"'{columns[at].name}'."
                )
            columns[at] = replace(columns[at], type=type, as_written=type == "nominal")
    return columns


def _pinned(plan: Plan, stated: Stated, diagnostics: Diagnostics) -> list[Column]:
    columns, pinned = list(plan.columns), stated.pinned.columns
    places = namesakes(stated.pinned.names, plan.names) if pinned else []
    for column, at in zip(pinned, places, strict=True):
        if at is not None:
            columns[at] = replace(column, name=columns[at].name)
    if stated.trained is not None:
        return columns
    absent = (each for each, at in zip(pinned, places, strict=True) if at is None)
    if names := [f"'{each.name}'" for each in absent if each.role != "ignored"]:
        raise MlrunError(
            f"the plan of --reading has columns that are not here: {listed(names)}.",
            f"The columns here are: {listed(plan.names)}.",
        )
    # A plan that names its predictors names them all.
    if any(each.role == "predictor" for each in pinned):
        for at in sorted(set(range(len(columns))).difference(places)):
            fault = f"the plan of --reading lacks the column '{columns[at].name}'."
            diagnostics.doubts.append(Doubt(fault, "Add it to the plan.", column=columns[at].name))
    return columns


def _as_trained(column: Column, attribute: Attribute, profile: Profile, stated: Stated) -> Column:
    earlier = stated.trained_columns[attribute.name]
    is_stated = column.date_order or column.date_pattern
    pattern = column.date_pattern if is_stated else earlier.date_pattern
    column = replace(
        column,
        name=attribute.name,
        type=attribute.type,
        missing=earlier.missing,
        kept=earlier.kept,
        date_pattern=pattern,
    )
    if attribute.is_nominal:
        return replace(column, kept=tuple(MISSING_AMONG_LABELS.intersection(attribute.labels)))
    if attribute.type == "date":
        return replace(column, first_year=column.first_year or trained_first_year(earlier, profile))
    if attribute.type == "numeric" and not stated.missing and not isnan(profile.missing_share):
        # Each new row is read by itself, and a single 999 may well be a measurement.
        marks = (mark for mark in sentinels_beyond(profile.low, profile.high) if "-" in mark)
        column = replace(column, missing=(*earlier.missing, *marks))
    return replace(column, truths=-1 <= profile.low <= profile.high <= 1)
