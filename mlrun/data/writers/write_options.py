"""The options that say how a data set is written."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self, get_args

from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike

Format = Literal["arff", "csv", "parquet"]


@dataclass(frozen=True, kw_only=True)
class WriteOptions:
    to: Format | None = option(None, "The format to write. By default the name's ending decides.")
    sparse: bool | None = option(
        None, "Whether ARFF rows leave out zeros. By default they do if the table is sparse."
    )

    def for_file(self, path: PathLike) -> Self:
        """These options with the format settled."""
        named = Path(os.fspath(path).lower().removesuffix(".gz")).suffix[1:]
        by_name = next((each for each in get_args(Format) if each == named), None)
        file_format = self.to or by_name
        if file_format is None:
            problem = "this name does not say which format to write."
            advice = "End it in .arff, .csv or .parquet, perhaps with .gz after that, or use --to."
        elif by_name not in (None, file_format):
            problem, advice = f"this name does not fit --to {self.to}.", "Change one of them."
        elif self.sparse and file_format != "arff":
            problem, advice = "only ARFF has sparse rows.", "Leave out --sparse, or write ARFF."
        else:
            return replace(self, to=file_format)
        raise MlrunError(problem, advice, os.fspath(path))


@dataclass(frozen=True, kw_only=True)
class ConvertOptions(WriteOptions):
    weights: Literal["keep", "column", "drop"] = option(
        "keep", "What becomes of row weights. Only ARFF can keep them as weights."
    )
