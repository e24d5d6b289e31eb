"""Seeded tables of a given shape: each class is three overlapping blobs."""

from typing import NamedTuple

import numpy as np
import pandas as pd


class Shape(NamedTuple):
    rows: int
    numeric: int
    nominal: int
    classes: int
    """0 for a numeric class."""
    labels: int = 4
    missing: float = 0.0
    decimals: int = 3
    pixels: bool = False


def table(shape: Shape) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    width, blobs = shape.numeric + shape.nominal, 3 * max(shape.classes, 2)
    blob = rng.integers(blobs, size=shape.rows)
    values = rng.normal(size=(shape.rows, width))
    values += rng.normal(scale=(8 if shape.pixels else 3) / width**0.5, size=(blobs, width))[blob]
    outcome = (values[:, :5] ** 2).sum(axis=1).round(3)
    values[rng.random(values.shape) < shape.missing] = np.nan
    numbers = values[:, : shape.numeric].round(shape.decimals)
    if shape.pixels:
        numbers = (150 * (numbers - 0.8)).clip(0, 255).round()
    columns = {f"x{at}": column for at, column in enumerate(numbers.T)}
    names = [f"v{at}" for at in range(shape.labels)]
    for at, column in enumerate(values[:, shape.numeric :].T):
        columns[f"n{at}"] = pd.qcut(column, shape.labels, labels=names)
    if shape.classes:
        classes = [f"c{at}" for at in range(shape.classes)]
        outcome = pd.Categorical.from_codes(blob % shape.classes, classes)
    return pd.DataFrame({**columns, "class": outcome})


def texts(rows: int, vocabulary: int = 30_000) -> pd.DataFrame:
    """Documents of 100 words from a vocabulary that two topics rank differently."""
    rng = np.random.default_rng(1)
    words = np.array(["".join(word) for word in rng.choice(list("abcdefghij"), (vocabulary, 7))])
    topics = rng.integers(2, size=rows)
    ranks = rng.zipf(1.2, (rows, 100)) % len(words)
    ranks += (ranks % 50 == 49) * -topics[:, None]
    documents = [" ".join(words[row]) for row in ranks]
    return pd.DataFrame({"text": documents, "class": pd.Categorical.from_codes(topics, ["a", "b"])})


def events(rows: int) -> pd.DataFrame:
    """A log, in which most cells are distinct: a text id and a timestamp."""
    rng = np.random.default_rng(1)
    frame = table(Shape(rows, 1, 0, 2))
    frame.insert(
        0, "when", pd.to_datetime(1_600_000_000 + rng.integers(10**8, size=rows), unit="s")
    )
    frame.insert(0, "id", [f"event number {number} of the log" for number in rng.permutation(rows)])
    return frame


def orders(rows: int) -> pd.DataFrame:
    """A date, a product, its category as a path, eight numbers, and a class of which a tenth is
    rare. 100,000 rows have about 43,000 products."""
    rng = np.random.default_rng(1)
    frame = table(Shape(rows, 8, 0, 10))
    frame["class"] = np.where(frame["class"] == "c0", "returned", "kept")
    products = rng.integers(rows // 2, size=rows)
    frame.insert(0, "category", [f"a{n % 5}/b{n % 40}/c{n % 400}" for n in products])
    frame.insert(0, "product", [f"p{n}" for n in products])
    frame.insert(0, "day", pd.to_datetime(18_000 + rng.integers(1000, size=rows), unit="D"))
    return frame


def ratings(users: int, items: int, rows: int) -> pd.DataFrame:
    """Tastes are a few hidden factors. Popularity and activity are skewed, as in real ratings."""
    rng = np.random.default_rng(1)
    chance = np.outer(rng.lognormal(0, 0.5, users), rng.lognormal(0, 1.5, items))
    arrival = rng.standard_exponential(chance.shape) / chance
    user, item = np.divmod(rng.permutation(np.argpartition(arrival.ravel(), rows)[:rows]), items)
    tastes, traits = rng.normal(0, 0.55, (users, 5)), rng.normal(0, 0.55, (items, 5))
    liking = np.einsum("ij,ij->i", tastes[user], traits[item]) + rng.normal(0, 0.6, rows)
    liking += rng.normal(3.5, 0.4, users)[user] + rng.normal(0, 0.4, items)[item]
    return pd.DataFrame({"user": user, "item": item, "rating": liking.round().clip(1, 5)})


def visits(rows: int) -> pd.DataFrame:
    """Four rows for each subject, each with a day and a weight."""
    rng = np.random.default_rng(1)
    roles = {
        "subject": rng.permutation(rows) // 4,
        "day": np.arange(rows) // 20,
        "weight": rng.integers(1, 10, rows),
    }
    return pd.concat([pd.DataFrame(roles), table(Shape(rows, 12, 0, 3))], axis=1)
