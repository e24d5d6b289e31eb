"""A comparison's figures fold by fold."""

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.dataset import Dataset
from mlrun.data.table import Table
from mlrun.experiments.comparison import Comparison
from mlrun.experiments.options import check_fold_file
from mlrun.experiments.scores import OF_EVERY_FIT
from mlrun.support.files import PathLike


def fold_columns(comparison: Comparison) -> dict[str, np.ndarray]:
    done = [scores for scores in comparison.scores if scores.figures]
    cells = [scores.cell for scores in done]
    counts = np.array([len(scores.figures["test_rows"]) for scores in done], dtype=np.int64)
    numbers = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    repeats = np.array([cell.source.repeats for cell in cells], dtype=np.int64)
    repeat, fold = np.divmod(numbers, np.repeat(counts // repeats, counts))
    columns = {
        "data": np.array([cell.source.name for cell in cells], dtype=object).repeat(counts),
        "learner": np.array([cell.entrant.name for cell in cells], dtype=object).repeat(counts),
        "repeat": repeat + 1,
        "fold": fold + 1,
    }
    for name in dict.fromkeys([*(t.measure.name for t in comparison.tables), *OF_EVERY_FIT]):
        parts = [
            scores.figures.get(name, np.full(count, np.nan))
            for scores, count in zip(done, counts, strict=True)
        ]
        columns[name] = np.concatenate([[], *parts])
    return columns


def save_folds(comparison: Comparison, path: PathLike) -> None:
    from mlrun.data.writers.save import save

    check_fold_file(path)
    columns, layout = fold_columns(comparison), comparison.layout
    attributes = {name: Attribute(name) for name in columns}
    names = {
        "data": [source.name for source in layout.sources],
        "learner": [entrant.name for entrant in layout.entrants],
    }
    for name, labels in names.items():
        codes = {label: code for code, label in enumerate(labels)}
        attributes[name] = Attribute(name, "nominal", tuple(codes))
        columns[name] = np.array([codes[label] for label in columns[name]])
    table = Table(list(attributes.values()), np.array(list(columns.values()), dtype=float).T)
    save(Dataset("folds", table, np.ones(len(table))), path)
