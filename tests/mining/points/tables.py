"""Mixed data, and the matrix in which scikit-learn finds the same distances."""

import numpy as np
import pandas as pd
from sklearn.preprocessing import minmax_scale

from mlrun.data.dataset import Dataset
from mlrun.data.load import load


def mixed_frame(rows=450, seed=0):
    random = np.random.default_rng(seed)
    group = random.integers(0, 3, rows)
    frame = pd.DataFrame(
        {
            "size": random.normal(3 * group, 1),
            "age": random.normal(1e6 + 100 * group, 80),
            "rate": random.exponential(1, rows),
            "open": random.choice(["no", "yes"], rows),
            "colour": np.array(["red", "green", "blue"])[(group + (random.random(rows) < 0.2)) % 3],
            "town": [f"town {number}" for number in random.integers(0, 40, rows)],
            "class": np.array(["a", "b", "c"])[group],
        }
    )
    frame.loc[::17, "size"] = np.nan
    return frame.astype(dict.fromkeys(["open", "colour", "town", "class"], "category"))


def numbers_of(frame):
    numbers = frame.select_dtypes("number")
    return numbers.fillna(numbers.mean()).to_numpy()


def embedded(frame):
    indicators = pd.get_dummies(frame[["open", "colour", "town"]]).to_numpy(float)
    return np.hstack([minmax_scale(numbers_of(frame)), indicators / np.sqrt(2)])


def weighted_and_repeated(frame):
    """The same data twice: with whole weights, 0 among them, and with as many copies."""
    table, weights = load(frame).table, np.arange(len(frame)) % 4
    copies = load(frame.iloc[np.repeat(np.arange(len(frame)), weights)])
    return Dataset("weighted", table, weights * 1.0), copies
