"""Which column plays which part: as options or a plan say, and else as is evident."""

from collections import defaultdict
from dataclasses import dataclass, field

from mlrun.data.checks.identifiers import evident_identifiers, is_plainly_an_id, subject_identifiers
from mlrun.data.dataset import Dataset
from mlrun.data.reading.plan import Role
from mlrun.data.roles import NamedRoles, Roles, named_roles
from mlrun.support.errors import MlrunError
from mlrun.support.text import listed

_SUBJECT_NOTE = "'{}' is taken as a group and not as a predictor, since {}; --id none keeps it in."


@dataclass
class Casting:
    """The roles of a data set's columns, as they are given out one after another."""

    dataset: Dataset
    roles: Roles
    notes: list[str] = field(default_factory=list)
    named: NamedRoles = field(init=False)

    def __post_init__(self) -> None:
        self.named = named_roles(self.dataset.attributes, self.roles, self.dataset.pinned)

    @property
    def open(self) -> list[int]:
        """The columns that have no role yet."""
        columns = range(len(self.dataset.attributes))
        return [at for at in columns if at not in self.named.of and at != self.named.time]

    @property
    def predictors(self) -> list[int]:
        columns = range(len(self.dataset.attributes))
        return [at for at in columns if self.named.of.get(at, "predictor") == "predictor"]

    @property
    def may_guess_group(self) -> bool:
        return self.named.holder("group") is None and not self.roles.keeps_ids_in

    def name(self, position: int) -> str:
        return self.dataset.attributes[position].name

    def give_subjects(self) -> None:
        """Unless that would leave nothing to learn from, or to predict."""
        if self.may_guess_group and (found := subject_identifiers(self.dataset, self.open)):
            needed = 1 + (self.named.holder("class") is None)
            if len(self.predictors) - len(found) >= needed:
                self.give_group(found, "it is named as a subject's identifier and repeats")

    def give_group(self, found: list[int], reason: str) -> None:
        """The first of these is the group, and all are identifiers."""
        self._give(found, "id")
        self.named.of[found[0]] = "group"
        self.notes.append(_SUBJECT_NOTE.format(self.name(found[0]), reason))

    def give_class(self) -> int:
        if (named := self.named.holder("class")) is not None:
            return named
        free = self.open or [at for at in self.predictors if at != self.named.time]
        free = [at for at in free if self.dataset.attributes[at].type != "picture"] or free
        while (
            len(free) > 2
            and not self.roles.keeps_ids_in
            and is_plainly_an_id(self.dataset, free[-1])
        ):
            free.pop()
        if not free:
            raise MlrunError("no column is left to be the class.", "Leave out fewer columns.")
        self.named.of[free[-1]] = "class"
        return free[-1]

    def give_identifiers(self) -> None:
        if self.roles.keeps_ids_in:
            return
        open_columns, names = set(self.open), defaultdict(list)
        for at, reason in evident_identifiers(self.dataset, self.predictors).items():
            if at in open_columns:
                self._give([at], "id")
                names[reason].append(f"'{self.name(at)}'")
        self.notes += [
            f"{'Each of ' * (len(alike) > 1)}{listed(alike, 5)} is taken as an identifier and not "
            f"as a predictor, since {reason}; --id none keeps it in."
            for reason, alike in names.items()
        ]

    def _give(self, columns: list[int], role: Role) -> None:
        self.named.of.update(dict.fromkeys(columns, role))
        self.named.ids.extend(columns)
