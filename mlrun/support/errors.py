"""The error for everything that a user can mend."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class MlrunError(Exception):
    """Bad input or usage: what is wrong, what to do about it, and where it is."""

    def __init__(self, message: str, advice: str = "", where: str = "") -> None:
        super().__init__(message, advice, where)
        self.message = message
        self.advice = advice
        self.where = where

    def __str__(self) -> str:
        place = f"{self.where}: " if self.where else ""
        advice = f"\n  {self.advice}" if self.advice else ""
        return f"{place}{self.message}{advice}"


@contextmanager
def located(where: str) -> Iterator[None]:
    """Give a place to the errors that do not know their own."""
    try:
        yield
    except MlrunError as error:
        error.where = error.where or where
        raise


def did_you_mean(word: object, choices: Iterable[str], likeness: float = 0.6) -> str:
    """A sentence to append that names the closest choice, or nothing."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(str(word).casefold(), by_folded, n=1, cutoff=likeness)
    return f" Did you mean '{by_folded[close[0]]}'?" if close else ""
