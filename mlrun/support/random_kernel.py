"""The draws of java.util.Random, which decide Weka's folds. `state` holds its one 48-bit word."""

import cython


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def advance(state: cython.ulonglong) -> cython.ulonglong:
    multiplier: cython.ulonglong = 0x5DEECE66D
    mask: cython.ulonglong = 0xFFFFFFFFFFFF
    return (state * multiplier + 11) & mask


@cython.ccall
@cython.nogil
@cython.exceptval(check=False)
def draw_bits(state: cython.ulonglong[::1], bits: cython.int) -> cython.longlong:
    word: cython.ulonglong = advance(state[0])
    state[0] = word
    return word >> (48 - bits)


def draw_below(state: cython.ulonglong[::1], bound: cython.longlong) -> cython.longlong:
    bits: cython.longlong = draw_bits(state, 31)
    if bound & (bound - 1) == 0:
        return (bound * bits) >> 31
    while bits - bits % bound + bound - 1 > 0x7FFFFFFF:
        bits = draw_bits(state, 31)
    return bits % bound


def shuffle(state: cython.ulonglong[::1], items: cython.longlong[::1]) -> None:
    last: cython.Py_ssize_t
    other: cython.Py_ssize_t
    with cython.nogil:
        for last in range(items.shape[0] - 1, 0, -1):
            other = draw_below(state, last + 1)
            items[last], items[other] = items[other], items[last]


def fill_uniform(state: cython.ulonglong[::1], out: cython.double[::1]) -> None:
    at: cython.Py_ssize_t
    high: cython.double
    with cython.nogil:
        for at in range(out.shape[0]):
            high = draw_bits(state, 26)
            out[at] = (high * 134217728.0 + draw_bits(state, 27)) / 9007199254740992.0


def pair_aliases(
    shares: cython.double[::1],
    order: cython.longlong[::1],
    donor: cython.Py_ssize_t,
    aliases: cython.longlong[::1],
) -> None:
    """Walker's alias table. `order` has the rows with a share under 1, and from `donor` on the
    others, which fill them up."""
    at: cython.Py_ssize_t
    with cython.nogil:
        for at in range(order.shape[0] - 1):
            aliases[order[at]] = order[donor]
            shares[order[donor]] += shares[order[at]] - 1
            donor += shares[order[donor]] < 1
            if donor == order.shape[0]:
                break
