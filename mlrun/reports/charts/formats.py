"""The kinds of picture file."""

from pathlib import Path

from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike


def picture_format(path: PathLike) -> str:
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in ("png", "svg", "pdf"):
        raise MlrunError(
            "the extension does not name a picture format.", "Use .png, .svg or .pdf.", str(path)
        )
    return format
