"""The types that options or a model's schema state for columns, by position."""

from collections.abc import Sequence

from mlrun.data.attribute import Attribute, AttributeType
from mlrun.data.columns import namesakes, pick_columns
from mlrun.data.read_options import ReadOptions
from mlrun.support.errors import MlrunError


def by_options(names: Sequence[str], options: ReadOptions) -> dict[int, Attribute]:
    choices: dict[AttributeType, tuple[str, ...]] = {
        "numeric": options.numeric_columns,
        "nominal": options.nominal_columns,
        "string": options.string_columns,
        "date": options.date_columns,
    }
    columns = list(map(Attribute, names))
    wanted: dict[int, Attribute] = {}
    for kind, chosen in choices.items():
        for position in pick_columns(columns, chosen):
            if position in wanted:
                raise MlrunError(
                    f"both --{wanted[position].type}-columns and --{kind}-columns name the "
                    f"column '{names[position]}'."
                )
            wanted[position] = Attribute(names[position], kind)
    return wanted


def by_schema(names: Sequence[str], like: Sequence[Attribute]) -> dict[int, Attribute]:
    """Columns that the schema lacks are left as text, so that nothing in them is a fault."""
    wanted = {position: Attribute(name, "string") for position, name in enumerate(names)}
    found = namesakes([attribute.name for attribute in like], names)
    return wanted | {at: each for at, each in zip(found, like, strict=True) if at is not None}
