"""Training a matching network on episodes: a few rows of each of some classes at a time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.matching.layers import WINDOW, TrainingLayer, halved
from mlrun.learners.matching.space import MatchingSpace, directions
from mlrun.learners.mlp.adam_kernel import adam_step
from mlrun.learners.mlp.training import cosine_share
from mlrun.support.memory import require_memory_per_job
from mlrun.support.progress import in_front, tracked

_MOMENTUM = 0.9
_WEIGHT_DECAY = 0.1
_ORIENTATIONS = 8
_DISTORTION = 0.15
"""The most by which a picture is shifted, stretched or sheared, as a share of half its side."""


class Settings(NamedTuple):
    """The options of `matching-net` that bear on training, with nothing left open."""

    channels: tuple[int, ...]
    hidden: tuple[int, ...]
    dimensions: int
    sharpness: float
    steps: int
    batch_size: int
    learning_rate: float
    dropout: float
    turns: bool


def trained(space: MatchingSpace, train: Task, settings: Settings, seed: int) -> MatchingSpace:
    """`train` needs two classes of two rows or more."""
    random, inputs = np.random.default_rng(seed), space.inputs(train.features)
    shapes = _shapes(inputs.shape[1:], settings)
    sizes = [rows * units for rows, units in shapes]
    require_memory_per_job(
        24 * sum(sizes), f"a network of {sum(sizes):,} weights", "Use fewer units."
    )
    state = np.zeros((4, sum(sizes)), np.float32)  # weights, gradient and Adam's two moments
    layers = []
    for depth, part in enumerate(np.split(state[:2], np.cumsum(sizes)[:-1], axis=1)):
        weights, gradient = (each.reshape(shapes[depth]) for each in part)
        bound = math.sqrt(6 / sum(weights.shape))
        weights[:-1] = random.uniform(-bound, bound, weights[:-1].shape)
        is_convolution, is_last = depth < len(settings.channels), depth == len(shapes) - 1
        layers.append(TrainingLayer(weights, gradient, is_convolution, is_last))

    orientations = _ORIENTATIONS if space.side and settings.turns else 1
    episodes = islice(_episodes(train, orientations, settings.batch_size, random), settings.steps)
    if space.side:  # only pictures take long enough to be worth a bar
        episodes = tracked(episodes, settings.steps, "training episodes")  # type: ignore[assignment]
    with in_front():
        for step, (rows, classes) in enumerate(episodes, start=1):
            batch = _thinned(inputs[rows], settings.dropout, random)
            if space.side:
                batch = distorted(batch, classes % orientations, random)
            backpropagate(layers, batch, classes, train.weights[rows], settings.sharpness)
            rate = settings.learning_rate * cosine_share((step - 0.5) / settings.steps)
            adam_step(*state, rate, _MOMENTUM, math.exp(-rate * _WEIGHT_DECAY), step)  # type: ignore[call-arg]
    finished = tuple(layer.finished() for layer in layers)
    return replace(space, layers=finished, convolutions=len(settings.channels))


def backpropagate(
    layers: Sequence[TrainingLayer],
    signal: Any,
    classes: np.ndarray,
    weights: np.ndarray,
    sharpness: float,
) -> float:
    """Each row is a query, and the others are its examples. The loss is the mean negative log of
    the attention that a query pays to its own class. Fills the layers' gradients."""
    for layer in layers:
        signal = layer.forward(signal)
    points, lengths = directions(signal)
    attention = np.exp(sharpness * (points @ points.T - 1).astype(np.float64))
    np.fill_diagonal(attention, 0)
    attention /= attention.sum(axis=1, keepdims=True)
    to_own = attention * (classes[:, None] == classes)
    right, shares = to_own.sum(axis=1, keepdims=True), weights / weights.sum()
    by_cosines = ((attention - to_own / right) * (sharpness * shares[:, None])).astype(points.dtype)
    by_points = (by_cosines + by_cosines.T) @ points
    deltas = (by_points - points * (by_points * points).sum(axis=1, keepdims=True)) / lengths
    for layer in reversed(layers[1:]):
        deltas = layer.by_inputs(layer.backward(deltas))
    layers[0].backward(deltas)
    return float(-shares @ np.log(right[:, 0]))


def _shapes(signal: tuple[int, ...], settings: Settings) -> list[tuple[int, int]]:
    shapes = []
    for channels in settings.channels:
        shapes.append((WINDOW**2 * signal[2] + 1, channels))
        signal = (halved(signal[0]), halved(signal[1]), channels)
    for units in (*settings.hidden, settings.dimensions):
        shapes.append((math.prod(signal) + 1, units))
        signal = (units,)
    return shapes


def _episodes(
    train: Task, orientations: int, size: int, random: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows of each, and their classes. Every orientation of a class is a class of its own,
    and is the remainder of its number."""
    counts = np.bincount(train.classes)
    starts, usable = counts.cumsum() - counts, np.flatnonzero(counts > 1)
    choices = (usable[:, None] * orientations + np.arange(orientations)).ravel()
    ways = min(size // 2, len(choices))
    places = np.arange(size // ways)
    while True:
        by_class = np.lexsort((random.random(len(train)), train.classes))
        for _ in range(math.ceil(len(train) / size)):
            classes = random.choice(choices, ways, replace=False)[:, None]
            start, count = starts[classes // orientations], counts[classes // orientations]
            rows = by_class[start + (random.integers(count) + places) % count]
            is_drawn = places < count
            yield rows[is_drawn], np.broadcast_to(classes, rows.shape)[is_drawn]


def _thinned(batch: Any, dropout: float, random: np.random.Generator) -> Any:
    if dropout:
        cells = batch if isinstance(batch, np.ndarray) else batch.data
        cells *= random.random(cells.shape, np.float32) >= dropout
        cells /= 1 - dropout
    return batch


def distorted(
    pictures: np.ndarray, orientations: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Each picture turned or mirrored by the three bits of its orientation, and a little awry."""
    count, side = pictures.shape[:2]
    maps = np.eye(2, 3) + random.uniform(-_DISTORTION, _DISTORTION, (count, 2, 3))
    maps[orientations & 1 > 0, 0] *= -1
    maps[orientations & 2 > 0, 1] *= -1
    maps[orientations & 4 > 0] = maps[orientations & 4 > 0, ::-1]
    from_centre = np.indices((side, side)).reshape(2, -1) - (side - 1) / 2
    grid = np.vstack([from_centre, np.full(side**2, side / 2)]).astype(np.float32)
    ys, xs = (
        (maps.astype(np.float32) @ grid + side / 2).clip(0, side - 1).astype(np.intp).swapaxes(0, 1)
    )
    sources = (np.arange(count)[:, None] * side + ys) * side + xs
    return pictures.reshape(count * side**2, -1).take(sources, axis=0).reshape(pictures.shape)
