# mypy: disable-error-code="valid-type, index, attr-defined"
"""Adam's step, in one pass over the parameters."""

import cython
from cython.cimports.libc.math import pow, sqrt

SQUARES_DECAY = cython.declare(cython.double, 0.95)


def adam_step(
    parameters: cython.float[::1],
    gradient: cython.const[cython.float][::1],
    velocities: cython.float[::1],
    squares: cython.float[::1],
    rate: cython.double,
    momentum: cython.float,
    kept: cython.float,
    steps: cython.double,
) -> None:
    """`kept` is the share of a parameter that weight decay leaves; `steps` includes this one."""
    at: cython.Py_ssize_t
    share: cython.float = 1.0 - momentum
    decay: cython.float = SQUARES_DECAY
    gain: cython.float = 1.0 - SQUARES_DECAY
    # Added to whatever decays, to keep it out of the slow denormal range.
    floor: cython.float = 1e-18
    size: cython.float = rate * sqrt(1.0 - pow(decay, steps)) / (1.0 - pow(momentum, steps))
    with cython.nogil:
        for at in range(parameters.shape[0]):
            slope: cython.float = gradient[at]
            velocity: cython.float = momentum * velocities[at] + share * slope + floor
            square: cython.float = decay * squares[at] + gain * slope * slope + floor
            root: cython.float = sqrt(square)
            parameters[at] = kept * parameters[at] - size * velocity / root
            velocities[at], squares[at] = velocity, square
