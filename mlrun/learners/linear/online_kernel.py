# mypy: disable-error-code="valid-type"
"""Back-propagation with a step after every row, in single precision, skipping zero inputs.

All weights lie in one array. Each layer has a row for each of its inputs and then one of biases.
"""

import cython
import numpy as np
from cython.cimports.libc.math import exp

SIGMOID = cython.declare(cython.int, 0)
TANH = cython.declare(cython.int, 1)
CROSS_ENTROPY = cython.declare(cython.int, 0)
SQUARED_ON_CLASSES = cython.declare(cython.int, 1)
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
class OnlineDescent:
    weights: cython.float[::1]
    gradient: cython.float[::1]
    velocities: cython.float[::1]
    loss: cython.int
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
    deltas: cython.float[::1]
    # A level's units that are not zero, and its bias: their number, positions and values.
    counts: cython.longlong[::1]
    active: cython.longlong[::1]
    signals: cython.float[::1]

    def __init__(
        self, weights: np.ndarray, sizes: np.ndarray, activation: int, loss: int, rows: tuple
    ) -> None:
        """`activation` counts sigmoid, tanh and relu from 0, and `loss` cross-entropy, squared
        error on classes, and on numbers. `rows` are sparse entries."""
        self.gradient, self.velocities = np.zeros((2, len(weights)), np.float32)
        self.loss = loss
        self.weights, self.sizes, self.activation = weights, sizes, activation
        self.layers = len(sizes) - 1
        self.starts, self.columns, self.values = rows
        self.first_weights = np.append(0, np.cumsum((sizes[: self.layers] + 1) * sizes[1:]))
        self.first_units = np.append(0, np.cumsum(sizes + 1))
        self.sums, self.signals, self.deltas = np.zeros((3, (sizes + 1).sum()), np.float32)
        self.counts, self.active = np.zeros((2, (sizes + 1).sum()), np.int64)

    def epoch(
        self,
        order: cython.const[cython.longlong][::1],
        outcomes: cython.const[cython.double][::1],
        shares: cython.const[cython.double][::1],
        rate: cython.float,
        momentum: cython.float,
        l2: cython.float,
    ) -> None:
        at: cython.Py_ssize_t
        layer: cython.Py_ssize_t
        with cython.nogil:
            for at in range(order.shape[0]):
                self.forward(order[at])
                self.output_deltas(outcomes[order[at]], shares[order[at]])
                for layer in range(self.layers - 1, -1, -1):
                    self.add_layer(layer)
                self.step(rate, momentum, l2)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def forward(self, row: cython.Py_ssize_t) -> cython.void:
        at: cython.Py_ssize_t
        layer: cython.Py_ssize_t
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

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def output_deltas(self, outcome: cython.double, weight: cython.double) -> cython.void:
        unit: cython.Py_ssize_t
        first: cython.Py_ssize_t = self.first_units[self.layers]
        end: cython.Py_ssize_t = first + self.sizes[self.layers]
        top: cython.double = float(self.sums[first])
        total: cython.double = 0.0
        if self.loss == CROSS_ENTROPY:
            for unit in range(first, end):
                top = max(top, float(self.sums[unit]))
            for unit in range(first, end):
                self.deltas[unit] = exp(max(float(self.sums[unit]) - top, -30.0))
                total += float(self.deltas[unit])
        for unit in range(first, end):
            wanted: cython.double = unit - first == outcome
            if self.loss == CROSS_ENTROPY:
                self.deltas[unit] = weight * (float(self.deltas[unit]) / total - wanted)
            elif self.loss == SQUARED_ON_CLASSES:
                given: cython.double = sigmoid(float(self.sums[unit]))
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
        width: cython.Py_ssize_t = self.sizes[layer + 1]
        first: cython.Py_ssize_t = self.first_units[layer]
        out: cython.Py_ssize_t = self.first_units[layer + 1]
        base: cython.Py_ssize_t = self.first_weights[layer]
        bias: cython.Py_ssize_t = first + self.counts[layer] - 1
        for at in range(first, out if layer else first):
            self.deltas[at] = 0
        for at in range(first, bias + 1):
            row: cython.Py_ssize_t = base + self.active[at] * width
            signal: cython.float = self.signals[at]
            for unit in range(width):
                self.gradient[row + unit] += signal * self.deltas[out + unit]
            if layer and at < bias:
                total: cython.float = 0.0
                for unit in range(width):
                    total += self.weights[row + unit] * self.deltas[out + unit]
                slope: cython.double = self.slope(float(signal))
                self.deltas[first + self.active[at]] = float(total) * slope

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def step(self, rate: cython.float, momentum: cython.float, l2: cython.float) -> cython.void:
        layer: cython.Py_ssize_t
        at: cython.Py_ssize_t
        floor: cython.float = FLOOR
        for layer in range(self.layers if l2 else 0):
            end: cython.Py_ssize_t = self.first_weights[layer + 1] - self.sizes[layer + 1]
            for at in range(self.first_weights[layer], end):
                self.gradient[at] += l2 * self.weights[at]
        for at in range(self.gradient.shape[0]):
            velocity: cython.float = momentum * self.velocities[at] - rate * self.gradient[at]
            self.weights[at] += velocity
            self.velocities[at] = velocity + floor
            self.gradient[at] = 0
