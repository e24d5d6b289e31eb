# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Back-propagation with a step after every row, in single precision.

All weights lie in one array. Each layer has a row for each of its inputs and then one of biases.
"""

import cython
import numpy as np
from cython.cimports.libc.math import exp

SIGMOID = cython.declare(cython.int, 0)
TANH = cython.declare(cython.int, 1)
CROSS_ENTROPY = cython.declare(cython.int, 0)
SQUARED_ON_CLASSES = cython.declare(cython.int, 1)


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
    velocities: cython.float[::1]
    sizes: cython.const[cython.longlong][::1]
    first_weights: cython.longlong[::1]
    layers: cython.Py_ssize_t
    activation: cython.int
    loss: cython.int
    # A row for the inputs and for each layer. The signals end with a 1, which feeds the biases.
    signals: cython.float[:, ::1]
    deltas: cython.float[:, ::1]

    def __init__(self, weights: np.ndarray, sizes: np.ndarray, activation: int, loss: int) -> None:
        """`activation` counts sigmoid, tanh and relu from 0, and `loss` cross-entropy, squared
        error on classes, and on numbers."""
        self.weights, self.velocities = weights, np.zeros_like(weights)
        self.sizes, self.layers = sizes, len(sizes) - 1
        self.activation, self.loss = activation, loss
        self.first_weights = np.append(0, np.cumsum((sizes[: self.layers] + 1) * sizes[1:]))
        self.signals, self.deltas = np.ones((2, len(sizes), sizes.max() + 1), np.float32)

    def epoch(
        self,
        starts: cython.const[cython.longlong][::1],
        columns: cython.const[cython.int][::1],
        values: cython.const[cython.float][::1],
        outcomes: cython.const[cython.double][::1],
        shares: cython.const[cython.double][::1],
        order: cython.const[cython.longlong][::1],
        rate: cython.float,
        momentum: cython.float,
        l2: cython.float,
    ) -> None:
        with cython.nogil:
            for at in range(order.shape[0]):
                row = order[at]
                for column in range(self.sizes[0]):
                    self.signals[0, column] = 0
                for entry in range(starts[row], starts[row + 1]):
                    self.signals[0, columns[entry]] = values[entry]
                for layer in range(self.layers):
                    self.forward(layer)
                self.output_deltas(outcomes[row], shares[row])
                for layer in range(self.layers - 1, -1, -1):
                    if layer:
                        self.hidden_deltas(layer)
                    self.step(layer, rate, momentum, l2)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def forward(self, layer: cython.Py_ssize_t) -> cython.void:
        units = self.sizes[layer + 1]
        for unit in range(units):
            self.signals[layer + 1, unit] = 0
        for source in range(self.sizes[layer] + 1):
            signal, first = self.signals[layer, source], self.first_weights[layer] + source * units
            if signal != 0:
                for unit in range(units):
                    self.signals[layer + 1, unit] += signal * self.weights[first + unit]
        if layer + 1 < self.layers:
            for unit in range(units):
                self.signals[layer + 1, unit] = self.activated(float(self.signals[layer + 1, unit]))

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
    @cython.nogil
    @cython.exceptval(check=False)
    def output_deltas(self, outcome: cython.double, share: cython.double) -> cython.void:
        last = self.layers
        top: cython.double = float(self.signals[last, 0])
        total: cython.double = 0.0
        if self.loss == CROSS_ENTROPY:
            for unit in range(self.sizes[last]):
                top = max(top, float(self.signals[last, unit]))
            for unit in range(self.sizes[last]):
                self.deltas[last, unit] = exp(max(float(self.signals[last, unit]) - top, -30.0))
                total += float(self.deltas[last, unit])
        for unit in range(self.sizes[last]):
            wanted: cython.double = unit == outcome
            if self.loss == CROSS_ENTROPY:
                self.deltas[last, unit] = share * (float(self.deltas[last, unit]) / total - wanted)
            elif self.loss == SQUARED_ON_CLASSES:
                given = sigmoid(float(self.signals[last, unit]))
                self.deltas[last, unit] = share * (given - wanted) * given * (1.0 - given)
            else:
                self.deltas[last, unit] = share * (top - outcome)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def hidden_deltas(self, layer: cython.Py_ssize_t) -> cython.void:
        """Those of the units that feed this layer."""
        units = self.sizes[layer + 1]
        for source in range(self.sizes[layer]):
            signal, first = self.signals[layer, source], self.first_weights[layer] + source * units
            total: cython.float = 0
            for unit in range(units):
                total += self.weights[first + unit] * self.deltas[layer + 1, unit]
            if self.activation == SIGMOID:
                self.deltas[layer, source] = total * signal * (1 - signal)
            elif self.activation == TANH:
                self.deltas[layer, source] = total * (1 - signal * signal)
            else:
                self.deltas[layer, source] = total if signal > 0 else 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def step(
        self, layer: cython.Py_ssize_t, rate: cython.float, momentum: cython.float, l2: cython.float
    ) -> cython.void:
        floor: cython.float = 1e-18  # keeps a fading velocity out of the slow denormal range
        units = self.sizes[layer + 1]
        for source in range(self.sizes[layer] + 1):
            signal, first = self.signals[layer, source], self.first_weights[layer] + source * units
            penalty: cython.float = l2 if source < self.sizes[layer] else 0
            for unit in range(units):
                weight = self.weights[first + unit]
                slope = signal * self.deltas[layer + 1, unit] + penalty * weight
                velocity = momentum * self.velocities[first + unit] - rate * slope
                self.weights[first + unit] = weight + velocity
                self.velocities[first + unit] = velocity + floor
