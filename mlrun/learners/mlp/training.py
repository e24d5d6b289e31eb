"""An epoch of a network's training: in batches through BLAS, or row by row in a kernel."""

import math
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from mlrun.data.task import Task
from mlrun.learners.linear.coding import RowEntries
from mlrun.learners.mlp.adam_kernel import adam_step
from mlrun.learners.mlp.network import Activation, Layers, Loss, Network
from mlrun.learners.mlp.online_kernel import OnlineDescent

Schedule = Literal["cosine", "constant"]
Solver = Literal["adam", "sgd"]

_WARM_UP_SHARE = 0.05
_AVERAGED_SHARE = 0.1
_GATE_RATE = 3.0
_SPARE_ROWS = 300
"""Without these, the penalty on a few rows would close every gate before anything is learned."""
_START = {"adam": 6, "sgd": 2}


class Settings(NamedTuple):
    """The options of `mlp` that bear on a step, with nothing left open."""

    solver: Solver
    schedule: Schedule
    learning_rate: float
    momentum: float
    batch_size: int
    epochs: int
    l2: float
    weight_decay: float
    input_penalty: float
    max_norm: float | None
    dropout: float

    def rate_at(self, progress: float) -> float:
        if self.schedule == "constant":
            return self.learning_rate
        return self.learning_rate * cosine_share(progress)


def cosine_share(progress: float) -> float:
    """The share of the peak rate: it rises briefly, and then falls to 0."""
    return min(progress / _WARM_UP_SHARE, 1) * (1 + math.cos(math.pi * progress)) / 2


class Rows(NamedTuple):
    """A task as a network takes it. The weights have a mean of 1."""

    matrix: Any
    outcomes: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, network: Network, task: Task) -> "Rows":
        outcomes = network.outcome.encoded(task)
        return cls(
            network.inputs.matrix(task.features),
            outcomes if task.class_count else outcomes.clip(-1e15, 1e15).astype(np.float32),
            (task.weights / task.weights.mean()).astype(np.float32),
        )


@dataclass
class Training:
    network: Network
    rows: Rows
    settings: Settings
    weights: np.ndarray
    random: "np.random.Generator"

    def run_epoch(self, epoch: int) -> np.ndarray:
        """The weights to predict with after this epoch, which counts from 0."""
        raise NotImplementedError


def start_training(network: Network, rows: Rows, settings: Settings, seed: int) -> Training:
    random = np.random.default_rng(seed % 2**64)
    weights = np.zeros(network.weight_count, np.float32)
    for layer in network.layers(weights):
        bound = np.sqrt(_START[settings.solver] / sum(layer.shape))
        layer[:] = random.uniform(-bound, bound, layer.shape)
    is_plain = settings.solver == "sgd" and not (settings.dropout or settings.max_norm)
    method = OnlineTraining if is_plain and settings.batch_size == 1 else BatchTraining
    return method(network, rows, settings, weights, random)


@dataclass
class OnlineTraining(Training):
    """Plain descent with a step for each row, as in Weka, where numpy's calls would cost most."""

    def __post_init__(self) -> None:
        network, rows = self.network, self.rows
        self.entries = RowEntries.of(rows.matrix)
        self.outcomes, self.shares = rows.outcomes.astype(float), rows.weights.astype(float)
        is_nominal = network.outcome.target.is_nominal
        self.descent = OnlineDescent(
            self.weights,
            np.array(network.sizes, np.int64),
            get_args(Activation).index(network.activation),
            get_args(Loss).index(network.loss) if is_nominal else len(get_args(Loss)),
        )

    def run_epoch(self, epoch: int) -> np.ndarray:
        settings, order = self.settings, self.random.permutation(len(self.outcomes))
        rate = settings.rate_at((epoch + 0.5) / settings.epochs)
        rows = *self.entries, self.outcomes, self.shares, order
        self.descent.epoch(*rows, rate, settings.momentum, settings.l2)
        return self.weights


@dataclass
class BatchTraining(Training):
    """Under Adam each input is multiplied by a learned gate. A penalty on the gates' sizes closes
    those of useless inputs, which is what a network otherwise lacks beside trees."""

    def __post_init__(self) -> None:
        network, rows, settings, weights = self.network, self.rows, self.settings, self.weights
        self.layers = network.layers(weights)
        self.gradient, *self.moments = np.zeros((3, len(weights)), np.float32)
        self.gradients = network.layers(self.gradient)
        self.gates = np.ones(network.inputs.width, np.float32)
        self.gate_moments = list(np.zeros((2, len(self.gates)), np.float32))
        # The weights with the gates folded in, and their running average.
        self.folded, self.averaged = weights.copy(), weights.copy()
        self.folded_layers = network.layers(self.folded)
        self.batches, self.steps = math.ceil(len(rows.outcomes) / settings.batch_size), 0
        self.size = math.ceil(len(rows.outcomes) / self.batches)
        draws = 4 * self.size * max(network.hidden, default=0) if settings.dropout else 0
        self.coins = (self.random.random(draws, np.float32) >= settings.dropout).astype(np.float32)

    def run_epoch(self, epoch: int) -> np.ndarray:
        settings, order = self.settings, self.random.permutation(len(self.rows.outcomes))
        total = settings.epochs * self.batches
        for batch in range(self.batches):
            self.steps += 1
            self._step(order[batch :: self.batches], settings.rate_at((self.steps - 0.5) / total))
            if settings.solver == "adam":
                # The average forgets the first steps sooner, as they are far from any use.
                share = min(max(1 / (_AVERAGED_SHARE * total), 4 / (self.steps + 3)), 1)
                self.averaged *= 1 - share
                self.averaged += share * self.folded
        weights = (self.averaged if settings.solver == "adam" else self.folded).copy()
        for layer in self.network.layers(weights)[1:]:
            layer[:-1] *= 1 - settings.dropout  # as no unit is left out in prediction
        return weights

    def _step(self, chosen: np.ndarray, rate: float) -> None:
        settings, (matrix, outcomes, weights) = self.settings, self.rows
        shares = weights[chosen] / len(chosen)
        batch = matrix[chosen], outcomes[chosen], shares, self._masks(len(chosen))
        errors = self.network.backpropagate(self.folded_layers, self.gradients, *batch)
        if settings.l2:
            for gradient, layer in zip(self.gradients, self.folded_layers, strict=True):
                gradient[:-1] += settings.l2 * layer[:-1]
        if settings.solver == "adam":
            # Against squared error, a penalty has to be in step with the noise.
            network = self.network
            is_squared = network.loss == "squared" or not network.outcome.target.is_nominal
            self._adam_step(rate, float((shares @ errors**2).sum()) / 2 if is_squared else 1.0)
        else:
            velocities = self.moments[0]
            velocities *= settings.momentum
            velocities -= rate * self.gradient - 1e-18  # stays out of the slow denormal range
            self.weights += velocities
        self.folded[:] = self.weights
        self.folded_layers[0][:-1] *= self.gates[:, None]
        if settings.max_norm:
            self._limit_norms(settings.max_norm)

    def _adam_step(self, rate: float, noise: float) -> None:
        settings, first = self.settings, self.gradients[0][:-1]
        slopes = np.einsum("ij,ij->i", first, self.layers[0][:-1])
        penalty = settings.input_penalty * noise / (len(self.rows.outcomes) + _SPARE_ROWS)
        slopes += penalty * np.sign(self.gates)
        first *= self.gates[:, None]
        kept, momentum = math.exp(-rate * settings.weight_decay), settings.momentum
        for arguments in (
            (self.weights, self.gradient, *self.moments, rate, momentum, kept),
            (self.gates, slopes, *self.gate_moments, _GATE_RATE * rate, momentum, 1.0),
        ):
            adam_step(*arguments, self.steps)  # type: ignore[call-arg]

    def _masks(self, rows: int) -> Layers | None:
        """Stretches of coins that were tossed once, since tossing takes as long as a step."""
        if not len(self.coins):
            return None
        hidden = self.network.hidden
        starts = (self.random.random(len(hidden)) * 0.75 * len(self.coins)).astype(int).tolist()
        return [
            self.coins[start : start + rows * units].reshape(rows, units)
            for start, units in zip(starts, hidden, strict=True)
        ]

    def _limit_norms(self, limit: float) -> None:
        for layer, folded in zip(self.layers, self.folded_layers, strict=True):
            factors = limit / np.maximum(np.linalg.norm(folded[:-1], axis=0), limit)
            layer[:-1] *= factors
            folded[:-1] *= factors
