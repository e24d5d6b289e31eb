"""Cost matrices as Weka writes them: by the classes' positions."""

import math

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.retyping import number_in
from mlrun.support.errors import MlrunError
from mlrun.support.files import PathLike, decode, file_errors, find_file

_FORMS = (
    "Write '[0 5; 1 0]', or a file with the line 'K K' and then K rows of costs; a row is an "
    "actual class, and a column a predicted one."
)


def cost_file_text(path: PathLike) -> str:
    with file_errors(path, "read"):
        return decode(find_file(path, "configs").read_bytes(), str(path))


def costs_by_position(text: str, target: Attribute, where: str = "") -> np.ndarray:
    """From `[0 5; 1 0]`, from `K K` and K rows, or from lines of `actual predicted cost`."""
    if not target.is_nominal:
        raise MlrunError(f"costs need a nominal class, and '{target.name}' is {target.type}.")
    size, is_inline = len(target.labels), text.lstrip().startswith("[")
    lines = text.strip().strip("[]").split(";") if is_inline else text.splitlines()
    rows = [words for line in lines if (words := line.partition("%")[0].split())]
    for word in (word for row in rows for word in row if math.isnan(number_in(word))):
        raise MlrunError(f"the cost '{word[:40]}' is not a number.", _FORMS, where)
    numbers = [list(map(float, row)) for row in rows]
    if not is_inline and numbers and all(len(row) == 3 for row in numbers):
        if all({*row[:2]} <= {*range(size)} for row in numbers):
            matrix = 1 - np.eye(size)
            for actual, predicted, cost in numbers:
                matrix[int(actual), int(predicted)] = cost
            return matrix
    elif is_inline or numbers[:1] == [[size, size]]:
        body = numbers[not is_inline :]
        if list(map(len, body)) == [size] * size:
            return np.array(body)
    message = f"this cost matrix does not fit the {size:,} classes of '{target.name}'."
    raise MlrunError(message, _FORMS, where)
