"""How to read one table, as plain data. Sniffing makes a plan, and applying it guesses nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from mlrun.data.attribute import Attribute, AttributeType
from mlrun.spec.options import REQUIRED, option
from mlrun.support.stored import stored
from mlrun.support.text import listed

Role = Literal["predictor", "class", "id", "group", "time", "time-only", "weight", "ignored"]
"""A time is a predictor too, unless it is time-only."""
DecimalMark = Literal["point", "comma"]
DateOrder = Literal["day-first", "month-first"]
Use = Literal["names", "keys", "groups", "classes"]
"""How a role has its column read:
- names: as text
- keys: as labels, exactly as they are written
- groups: as labels, with spellings that differ only in case merged
- classes: as whole numbers if all are, and otherwise as labels"""
Uses = Callable[[Sequence[Attribute]], Mapping[int, Use]]
"""From the columns' names alone, those whose role decides how they are read."""

USUAL_FIRST_YEAR = 1969
DATE_PATTERNS: dict[DateOrder, str] = {"day-first": "dd/MM/yyyy", "month-first": "MM/dd/yyyy"}


class Doubt(NamedTuple):
    """Something that can be read in more than one way, and so is for the user to settle."""

    message: str
    advice: str
    line: int = 0
    column: str | None = None
    """The name of the one column that it concerns. It stops only a command that uses that."""
    strays: tuple[str, ...] | None = None
    """Where cells do not fit the column: the marks that would make them missing, if those are
    few."""
    rows: tuple[int, ...] = ()
    """The lines of the rows that it concerns, which a description leaves out."""
    is_warning: bool = False
    """Whether the usual reading is so much the likelier that the run goes on."""
    is_shown: bool = False
    """Whether a description shows it, so that it need not stop anything."""


@stored("dialect")
@dataclass(frozen=True)
class Dialect:
    """How delimited text is cut into cells."""

    separator: str = ","
    quote: str = '"'
    """Empty if nothing quotes."""
    escapes: bool = False
    """Whether a backslash escapes a quote inside quotes."""
    is_quote_stated: bool = False
    """If not, a quoted cell whose lines look like rows of the table is refused."""


@stored("column-plan")
@dataclass(frozen=True, kw_only=True)
class Column:
    """The fields are the keys of a column in a plan's file."""

    name: str = option(REQUIRED, "The column's name.")
    role: Role | None = option(None, "The part that it plays.")
    type: AttributeType | None = option(None, "What its cells hold.")
    missing: tuple[str, ...] = option((), "Further marks for a missing value in this column.")
    kept: tuple[str, ...] = option((), "Usual marks for a missing value that are labels here.")
    as_written: bool = option(False, "Whether labels that differ in letter case stay apart.")
    decimal: DecimalMark | None = option(None, "Its decimal mark, if that is not the file's.")
    unit: str = option("", "The currency, unit or form of duration that its numbers carry.")
    truths: bool = option(False, "Whether true and false, or yes and no, stand for 1 and 0.")
    date_pattern: str | None = option(None, "The pattern of its dates, as in ARFF.")
    date_order: DateOrder | None = option(None, "How to read 01/02/2024.")
    first_year: int | None = option(
        None, "The earliest year that two digits stand for.", at_least=1, at_most=9900
    )

    @staticmethod
    def declared_by(attribute: Attribute) -> "Column":
        """For a file that declares its types."""
        pattern = attribute.date_format
        order = next((each for each, own in DATE_PATTERNS.items() if own == pattern), None)
        is_own = pattern and not order and not pattern.startswith("yyyy-MM-dd")
        return Column(
            name=attribute.name,
            type=attribute.type,
            date_order=order,
            date_pattern=pattern if is_own else None,
        )


@stored("reading-plan")
@dataclass(frozen=True, kw_only=True)
class Plan:
    columns: tuple[Column, ...] = ()
    positions: tuple[int, ...] = ()
    """Where each column stands in a row of the source."""
    encoding: str | None = None
    dialect: Dialect | None = None
    sheet: str | None = None
    skip_lines: int | None = None
    """How many lines stand above the header; None for a source that has no lines."""
    header_rows: int | None = None
    skip_footer: int | None = None
    """Only where an option gave it."""
    leave_out: Mapping[int, str] = field(default_factory=dict)
    """The lines below the header that are not data, each with its first text."""
    missing: tuple[str, ...] = ()
    """The marks for a missing value, where they replace the usual ones."""
    decimal: DecimalMark | None = None
    """None while nothing shows it, and then a point is taken."""
    task: Literal["classification", "regression"] | None = None
    is_guessed: bool = True
    """False where the file declares its types, as ARFF does."""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


@dataclass
class Diagnostics:
    """What reading has to say: a note for each guess, and the doubts."""

    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    column_notes: dict[str, dict[str, None]] = field(default_factory=dict)
    """For each note that several columns may share, their names. COLUMNS marks their place."""

    def note_column(self, note: str, name: str) -> None:
        self.column_notes.setdefault(note, {})[name] = None

    def warn(self, message: str, advice: str = "", column: str | None = None) -> None:
        self.doubts.append(Doubt(message, advice, column=column, is_warning=True))

    def add(self, other: "Diagnostics") -> None:
        self.notes += other.notes
        self.doubts += other.doubts
        for note, names in other.column_notes.items():
            self.column_notes.setdefault(note, {}).update(names)

    def all_notes(self) -> list[str]:
        return self.notes + [
            listed(f"'{name}'" for name in names).join(note.rsplit("COLUMNS", 1))
            for note, names in self.column_notes.items()
        ]
