"""The options that override a reader's guesses. Every command that reads a table takes them."""

from dataclasses import dataclass

from mlrun.spec.options import option


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    separator: str | None = option(None, "What separates cells, such as ';' or tab.")
