"""Picture files. A picture column's labels are their full paths."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from mlrun.support.errors import MlrunError
from mlrun.support.files import file_errors
from mlrun.support.progress import in_front, tracked
from mlrun.support.threads import thread_map, using_whole_budget

if TYPE_CHECKING:
    from PIL.Image import Image

Result = TypeVar("Result")

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
MOST_PIXELS = 120_000_000

_FORMATS = ("PNG", "JPEG", "WEBP")
_LONGEST_ASPECT = 8

# Pillow warns of odd metadata, and of sizes that are within our limit.
warnings.filterwarnings("ignore", module=r"PIL\.")


def is_picture_name(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def open_picture(path: str, least_side: int) -> "Image":
    """Upright and in 8-bit RGB, with white behind what is transparent. A large one is reduced,
    but not below `least_side`."""
    from PIL import Image, ImageOps

    with _opened(path) as picture:
        picture.draft(None, (least_side, least_side))  # a JPEG is then decoded at a lower scale
        ImageOps.exif_transpose(picture, in_place=True)
        if picture.mode.startswith("I"):  # Pillow would clip 16-bit grey to white
            levels = np.asarray(picture)
            is_clear = levels == picture.info.get("transparency", -1)
            picture = Image.fromarray(np.where(is_clear, 255, levels >> 8).astype(np.uint8))
        elif picture.has_transparency_data:
            white = Image.new("RGBA", picture.size, "white")
            picture = Image.alpha_composite(white, picture.convert("RGBA"))
        picture = picture.convert("RGB").reduce(max(1, min(picture.size) // (2 * least_side)))
    # A network scales the shorter side up to its own, which would make a thin strip enormous.
    longest = _LONGEST_ASPECT * min(picture.size)
    return picture.resize((min(picture.width, longest), min(picture.height, longest)))


def squared(picture: "Image", side: int) -> "Image":
    from PIL import Image

    return picture.resize((side, side), Image.Resampling.BICUBIC)


def longer_side(path: str) -> int:
    with _opened(path) as picture:
        return max(picture.size)


def content_digests(paths: Sequence[str]) -> list[bytes]:
    import hashlib

    def digest(path: str) -> bytes:
        with file_errors(path, "read"), _regular_file(path).open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").digest()

    return for_each_picture(digest, paths)


def for_each_picture(work: Callable[[str], Result], paths: Sequence[str]) -> list[Result]:
    with using_whole_budget(), in_front():
        results = thread_map(work, paths, may_be_quick=True)
        return list(tracked(results, len(paths), "reading pictures"))


def _regular_file(path: str) -> Path:
    if not (file := Path(path)).is_file():
        raise MlrunError(
            "there is no such picture.",
            "Paths in a table start at its folder. An empty cell stands for no picture.",
            path,
        )
    return file


@contextmanager
def _opened(path: str) -> Iterator["Image"]:
    from PIL import Image

    with file_errors(path, "read"), _regular_file(path).open("rb") as stream:
        try:
            with Image.open(stream, formats=_FORMATS) as picture:
                if picture.width * picture.height > MOST_PIXELS:
                    raise Image.DecompressionBombError
                yield picture
        except Image.DecompressionBombError:
            raise MlrunError(
                f"this picture has more than the limit of {MOST_PIXELS // 10**6} million pixels.",
                "Scale it down, or remove it.",
                path,
            ) from None
        except MemoryError:
            raise
        except Exception:  # Pillow's decoders raise errors of many types
            raise MlrunError(
                "this picture is damaged, or is not a PNG, JPEG or WebP.",
                "Replace it, or remove it.",
                path,
            ) from None
