# mypy: disable-error-code="valid-type"
"""Back-propagation in single precision, a row at a time, skipping inputs that are zero.

All weights lie in one array. Each layer has a row for each of its inputs and then one of biases.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import exp, pow, sqrt

SIGMOID = cython.declare(cython.int, 0)
TANH = cython.declare(cython.int, 1)
CROSS_ENTROPY = cython.declare(cython.int, 0)
SQUARED_ON_CLASSES = cython.declare(cython.int, 1)
SQUARES_DECAY = cython.declare(cython.double, 0.999)
# Added to whatever decays, to keep it out of the slow denormal range.
FLOOR = cython.declare(cython.double, 1e-18)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def sigmoid(value: cython.double) -> cython.double:
    # The bounds keep products of results out of the slow denormal range.
    return 1.0 / (1.0 + exp(-min(max(value, -20.0), 20.0)))


@cython.final
@cython.cclass
class Network:
    weights: cython.float[::1]
    sizes: cython.const[cython.longlong][::1]
    layers: cython.Py_ssize_t
    activation: cython.int
    starts: cython.const[cython.longlong][::1]
    columns: cython.const[cython.int][::1]
    values: cython.const[cython.float][::1]
    first_weights: cython.longlong[::1]
    # What follows has a stretch for each level of units, from `first_units`.
    first_units: cython.longlong[::1]
    sums: cython.float[::1]
    # A level's units that are not zero, and its bias: their number, positions and values.
    counts: cython.longlong[::1]
    active: cython.longlong[::1]
    signals: cython.float[::1]

    def __init__(
        self, weights: np.ndarray, sizes: np.ndarray, activation: int, rows: tuple
    ) -> None:
        """`activation` counts sigmoid, tanh and relu from 0; `rows` are sparse entries."""
        self.weights, self.sizes, self.activation = weights, sizes, activation
        self.layers = len(sizes) - 1
        self.starts, self.columns, self.values = rows
        self.first_weights = np.append(0, np.cumsum((sizes[: self.layers] + 1) * sizes[1:]))
        self.first_units = np.append(0, np.cumsum(sizes + 1))
        self.sums, self.signals = np.zeros((2, (sizes + 1).sum()), np.float32)
        self.counts, self.active = np.zeros((2, (sizes + 1).sum()), np.int64)

    def score(self, scores: cython.double[:, ::1]) -> None:
        """Each row's output sums."""
        row: cython.Py_ssize_t
        unit: cython.Py_ssize_t
        with cython.nogil:
            for row in range(scores.shape[0]):
                self.forward(row, 0.0, 0)
                for unit in range(scores.shape[1]):
                    scores[row, unit] = self.sums[self.first_units[self.layers] + unit]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def forward(
        self, row: cython.Py_ssize_t, dropout: cython.double, draw: cython.ulonglong
    ) -> cython.void:
        """`draw` is a random 32-bit number, from which those for dropout follow."""
        at: cython.Py_ssize_t
        layer: cython.Py_ssize_t
        mask: cython.ulonglong = 0xFFFFFFFF
        count: cython.Py_ssize_t = self.starts[row + 1] - self.starts[row]
        for at in range(count):
            self.active[at] = self.columns[self.starts[row] + at]
            self.signals[at] = self.values[self.starts[row] + at]
        for layer in range(self.layers):
            first: cython.Py_ssize_t = self.first_units[layer]
            if layer:
                count = 0
                for at in range(self.sizes[layer]):
                    signal: cython.double = self.activated(float(self.sums[first + at]))
                    if dropout:
                        draw = (draw * 1664525 + 1013904223) & mask
                        signal *= (draw >= dropout * mask) / (1.0 - dropout)
                    self.active[first + count] = at
                    self.signals[first + count] = signal
                    count += signal != 0
            self.active[first + count] = self.sizes[layer]
            self.signals[first + count] = 1
            self.counts[layer] = count + 1
            self.add_up(layer)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def activated(self, total: cython.double) -> cython.double:
        if self.activation == SIGMOID:
            return sigmoid(total)
        if self.activation == TANH:
            return 2.0 * sigmoid(2.0 * total) - 1.0
        return (total + abs(total)) / 2.0

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def slope(self, signal: cython.double) -> cython.double:
        """The activation's derivative where it gives this `signal`, which is not zero."""
        if self.activation == SIGMOID:
            return signal * (1.0 - signal)
        return 1.0 - signal * signal if self.activation == TANH else 1.0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_up(self, layer: cython.Py_ssize_t) -> cython.void:
        """Four inputs at a time, which saves most of the loads and stores of the sums."""
        unit: cython.Py_ssize_t
        width: cython.Py_ssize_t = self.sizes[layer + 1]
        base: cython.Py_ssize_t = self.first_weights[layer]
        out: cython.Py_ssize_t = self.first_units[layer + 1]
        at: cython.Py_ssize_t = self.first_units[layer]
        end: cython.Py_ssize_t = at + self.counts[layer]
        for unit in range(width):
            self.sums[out + unit] = 0
        while at < end:
            row: cython.Py_ssize_t = base + self.active[at] * width
            signal: cython.float = self.signals[at]
            if at + 4 > end:
                for unit in range(width):
                    self.sums[out + unit] += signal * self.weights[row + unit]
                at += 1
                continue
            row1: cython.Py_ssize_t = base + self.active[at + 1] * width
            row2: cython.Py_ssize_t = base + self.active[at + 2] * width
            row3: cython.Py_ssize_t = base + self.active[at + 3] * width
            signal1: cython.float = self.signals[at + 1]
            signal2: cython.float = self.signals[at + 2]
            signal3: cython.float = self.signals[at + 3]
            for unit in range(width):
                self.sums[out + unit] += (
                    signal * self.weights[row + unit] + signal1 * self.weights[row1 + unit]
                ) + (signal2 * self.weights[row2 + unit] + signal3 * self.weights[row3 + unit])
            at += 4


@cython.final
@cython.cclass
class Backpropagation:
    """Adds the derivatives of the rows' losses to `gradient`, laid out like the weights."""

    network: Network
    gradient: cython.float[::1]
    deltas: cython.float[::1]
    loss: cython.int
    dropout: cython.double

    def __init__(self, network: Network, gradient: np.ndarray, loss: int, dropout: float) -> None:
        """`loss` counts from 0: cross-entropy, squared error on classes, and on numbers."""
        self.network, self.gradient, self.loss, self.dropout = network, gradient, loss, dropout
        self.deltas = np.zeros(network.sums.shape[0], np.float32)

    @cython.ccall
    @cython.nogil
    @cython.exceptval(check=False)
    def add_row(
        self,
        row: cython.Py_ssize_t,
        outcome: cython.double,
        weight: cython.double,
        draw: cython.ulonglong,
    ) -> cython.int:
        layer: cython.Py_ssize_t
        self.network.forward(row, self.dropout, draw)
        self.output_deltas(outcome, weight)
        for layer in range(self.network.layers - 1, -1, -1):
            self.add_layer(layer)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def output_deltas(self, outcome: cython.double, weight: cython.double) -> cython.void:
        unit: cython.Py_ssize_t
        first: cython.Py_ssize_t = self.network.first_units[self.network.layers]
        end: cython.Py_ssize_t = first + self.network.sizes[self.network.layers]
        top: cython.double = float(self.network.sums[first])
        total: cython.double = 0.0
        if self.loss == CROSS_ENTROPY:
            for unit in range(first, end):
                top = max(top, float(self.network.sums[unit]))
            for unit in range(first, end):
                self.deltas[unit] = exp(max(float(self.network.sums[unit]) - top, -30.0))
                total += float(self.deltas[unit])
        for unit in range(first, end):
            wanted: cython.double = unit - first == outcome
            if self.loss == CROSS_ENTROPY:
                self.deltas[unit] = weight * (float(self.deltas[unit]) / total - wanted)
            elif self.loss == SQUARED_ON_CLASSES:
                given: cython.double = sigmoid(float(self.network.sums[unit]))
                self.deltas[unit] = weight * (given - wanted) * given * (1.0 - given)
            else:
                self.deltas[unit] = weight * (top - outcome)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_layer(self, layer: cython.Py_ssize_t) -> cython.void:
        """Its weights' derivatives, and the deltas of the hidden units that feed it."""
        at: cython.Py_ssize_t
        unit: cython.Py_ssize_t
        width: cython.Py_ssize_t = self.network.sizes[layer + 1]
        first: cython.Py_ssize_t = self.network.first_units[layer]
        out: cython.Py_ssize_t = self.network.first_units[layer + 1]
        base: cython.Py_ssize_t = self.network.first_weights[layer]
        bias: cython.Py_ssize_t = first + self.network.counts[layer] - 1
        kept: cython.double = 1.0 - self.dropout
        for at in range(first, out if layer else first):
            self.deltas[at] = 0
        for at in range(first, bias + 1):
            row: cython.Py_ssize_t = base + self.network.active[at] * width
            signal: cython.float = self.network.signals[at]
            for unit in range(width):
                self.gradient[row + unit] += signal * self.deltas[out + unit]
            if layer and at < bias:
                total: cython.float = 0.0
                for unit in range(width):
                    total += self.network.weights[row + unit] * self.deltas[out + unit]
                slope: cython.double = self.network.slope(float(signal) * kept)
                self.deltas[first + self.network.active[at]] = float(total) * slope / kept


@cython.final
@cython.cclass
class Descent:
    """Changes the weights after each batch: by Adam, or by plain descent with momentum."""

    network: Network
    errors: Backpropagation
    gradient: cython.float[::1]
    velocities: cython.float[::1]
    squares: cython.float[::1]
    norms: cython.double[::1]
    rate: cython.double
    momentum: cython.double
    l2: cython.float
    max_norm: cython.double
    batch_size: cython.Py_ssize_t
    is_adam: cython.bint
    updates: cython.double

    def __init__(self, network: Network, loss: int, rate: float, learner: Any) -> None:
        """`learner` is an `mlp`, whose options say the rest."""
        gradient, self.velocities, self.squares = np.zeros((3, len(network.weights)), np.float32)
        self.network, self.gradient = network, gradient
        self.errors = Backpropagation(network, gradient, loss, learner.dropout)
        self.norms = np.zeros(len(network.sums))
        self.rate, self.momentum, self.l2 = rate, learner.momentum, learner.l2
        self.max_norm, self.batch_size = learner.max_norm or 0.0, learner.batch_size
        self.is_adam, self.updates = learner.solver == "adam", 0.0

    def epoch(
        self,
        order: cython.const[cython.longlong][::1],
        outcomes: cython.const[cython.double][::1],
        weights: cython.const[cython.double][::1],
        draws: cython.const[cython.longlong][::1],
    ) -> None:
        at: cython.Py_ssize_t
        size: cython.Py_ssize_t = min(self.batch_size, order.shape[0])
        with cython.nogil:
            for at in range(order.shape[0]):
                row: cython.Py_ssize_t = order[at]
                self.errors.add_row(
                    row,
                    outcomes[row],
                    weights[row] / size,
                    cython.cast(cython.ulonglong, draws[at]),
                )
                if (at + 1) % size == 0 or at + 1 == order.shape[0]:
                    self.update()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def update(self) -> cython.void:
        layer: cython.Py_ssize_t
        at: cython.Py_ssize_t
        l2: cython.float = self.l2
        for layer in range(self.network.layers if l2 else 0):
            end: cython.Py_ssize_t = self.network.first_weights[layer + 1]
            for at in range(self.network.first_weights[layer], end - self.network.sizes[layer + 1]):
                self.gradient[at] += l2 * self.network.weights[at]
        if self.is_adam:
            self.adam_step()
        else:
            self.momentum_step()
        for layer in range(self.network.layers if self.max_norm else 0):
            self.limit_norms(layer)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def momentum_step(self) -> cython.void:
        at: cython.Py_ssize_t
        rate: cython.float = self.rate
        momentum: cython.float = self.momentum
        floor: cython.float = FLOOR
        for at in range(self.gradient.shape[0]):
            velocity: cython.float = momentum * self.velocities[at] - rate * self.gradient[at]
            self.network.weights[at] += velocity
            self.velocities[at] = velocity + floor
            self.gradient[at] = 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def adam_step(self) -> cython.void:
        at: cython.Py_ssize_t
        momentum: cython.float = self.momentum
        share: cython.float = 1.0 - self.momentum
        decay: cython.float = SQUARES_DECAY
        gain: cython.float = 1.0 - SQUARES_DECAY
        floor: cython.float = FLOOR
        self.updates += 1
        warmed: cython.double = sqrt(1.0 - pow(SQUARES_DECAY, self.updates))
        rate: cython.float = self.rate * warmed / (1.0 - pow(self.momentum, self.updates))
        for at in range(self.gradient.shape[0]):
            slope: cython.float = self.gradient[at]
            velocity: cython.float = momentum * self.velocities[at] + share * slope + floor
            square: cython.float = decay * self.squares[at] + gain * slope * slope + floor
            root: cython.float = sqrt(square)
            self.network.weights[at] -= rate * velocity / root
            self.velocities[at], self.squares[at], self.gradient[at] = velocity, square, 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def limit_norms(self, layer: cython.Py_ssize_t) -> cython.void:
        """Shrink each unit's incoming weights to a length of at most `max_norm`."""
        row: cython.Py_ssize_t
        unit: cython.Py_ssize_t
        width: cython.Py_ssize_t = self.network.sizes[layer + 1]
        base: cython.Py_ssize_t = self.network.first_weights[layer]
        for unit in range(width):
            self.norms[unit] = 0
        for row in range(self.network.sizes[layer]):
            for unit in range(width):
                weight: cython.double = float(self.network.weights[base + row * width + unit])
                self.norms[unit] += weight * weight
        for unit in range(width):
            self.norms[unit] = self.max_norm / max(sqrt(self.norms[unit]), self.max_norm)
        for row in range(self.network.sizes[layer]):
            for unit in range(width):
                self.network.weights[base + row * width + unit] *= self.norms[unit]
