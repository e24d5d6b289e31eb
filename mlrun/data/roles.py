"""The options that say which column plays which part, and the columns that they name."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from mlrun.data.attribute import Attribute
from mlrun.data.columns import name_words, namesakes, pick_column, pick_columns
from mlrun.data.reading.plan import Plan, Role, Use, Uses
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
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

    @property
    def keeps_ids_in(self) -> bool:
        return _is_none(self.id)


class NamedRoles(NamedTuple):
    """The roles that options or a pinned plan give, by position."""

    of: dict[int, Role]
    """A time or an identifier may have a second role, which is the one here."""
    ids: list[int]
    time: int | None

    def holder(self, role: Role) -> int | None:
        return next((at for at, own in self.of.items() if own == role), None)


_FLAGS: dict[Role, str] = {
    "ignored": "--ignore",
    "class": "--class",
    "group": "--group",
    "weight": "--row-weights",
    "id": "--id",
    "time": "--time",
}


def named_roles(
    attributes: Sequence[Attribute], roles: Roles, pinned: Plan | None = None
) -> NamedRoles:
    named: dict[int, Role] = dict.fromkeys(pick_columns(attributes, roles.ignore), "ignored")

    def claim(choice: str | None, role: Role, may_be: tuple[Role, ...]) -> int | None:
        if choice is None or (role in ("id", "time") and _is_none(choice)):
            return None
        at = pick_column(attributes, choice)
        if at in named and named[at] not in may_be:
            flags = f"{_FLAGS[role]} and {_FLAGS[named[at]]}"
            raise MlrunError(f"both {flags} name the column '{attributes[at].name}'.")
        if role != "time" and (role != "id" or at not in named):
            named[at] = role
        return at

    claim(roles.class_, "class", ())
    claim(roles.group, "group", ("ignored",))
    claim(roles.row_weights, "weight", ("ignored",))
    id = claim(roles.id, "id", ("ignored", "group", "weight"))
    time = claim(roles.time, "time", ("ignored", "group", "id"))
    result = NamedRoles(named, [] if id is None else [id], time)
    return _with_pinned(result, attributes, roles, pinned) if pinned and pinned.columns else result


def uses_by(roles: Roles) -> Uses:
    """What the roles mean for reading, before any column has a type."""

    def uses(attributes: Sequence[Attribute]) -> dict[int, Use]:
        has_class = roles.class_ != "none" or any(each.name == "none" for each in attributes)
        named = named_roles(attributes, roles if has_class else replace(roles, class_=None))
        found: dict[int, Use] = {
            at: "groups" if role == "group" else "names"
            for at, role in named.of.items()
            if role in ("ignored", "id", "group") and at != named.time
        }
        if roles.task == "classification":
            free = [
                at
                for at, each in enumerate(attributes)
                if at not in named.of and name_words(each.name)[-1:] != ["id"]
            ]
            chosen = named.holder("class")
            found |= dict.fromkeys(free[-1:] if chosen is None else [chosen], "classes")
        return found

    return uses


def _with_pinned(
    named: NamedRoles, attributes: Sequence[Attribute], roles: Roles, plan: Plan
) -> NamedRoles:
    """A role that an option gives to another column, or turns off, leaves a plain predictor."""
    overridden = {
        "class": roles.class_,
        "group": roles.group or roles.keeps_ids_in,
        "weight": roles.row_weights,
        "id": roles.keeps_ids_in,
    }
    of, ids, time = dict(named.of), list(named.ids), named.time
    places = namesakes(plan.names, [attribute.name for attribute in attributes])
    for column, at in zip(plan.columns, places, strict=True):
        if at is None or at in of or column.role is None:
            continue
        role: Role = "predictor" if overridden.get(column.role) else column.role
        if role in ("time", "time-only"):
            time = at if roles.time is None else time
            role = "predictor" if role == "time" else "ignored"
        if role in ("class", "group", "weight") and role in of.values():
            raise MlrunError(f"the plan of --reading gives two columns the role '{role}'.")
        of[at] = role
        ids += [at] * (role == "id")
    return NamedRoles(of, ids, time)


def _is_none(choice: str | None) -> bool:
    return choice is not None and choice.lower() == "none"
