"""Boosted trees. In format 1 they tested encoded columns; now they test the attributes."""

import numpy as np

from mlrun.saving.nodes import Node

_FARTHEST = 1e30


def replace_encoded_columns_with_attributes(model: Node) -> None:
    """The encoded columns were first the categories of attributes with many labels, and then the
    other attributes: numbers standardised, and labels as indicators."""
    old, encoding = model.fields, model.fields["encoding"].fields
    categories = old["categories"].fields if "categories" in old else {"positions": (), "codes": ()}
    many = set(categories["positions"])
    is_nominal = np.ones(len(many) + len(encoding["attributes"]), bool)
    others = [at for at in range(len(is_nominal)) if at not in many]
    # For each encoded column: its attribute, its scaling, and the label that it indicates.
    sources = [(position, 0.0, 1.0, 0) for position in categories["positions"]]
    scalings = zip(encoding["offsets"], encoding["spreads"], strict=True)
    for position, attribute, scaling in zip(others, encoding["attributes"], scalings, strict=True):
        is_nominal[position] = attribute.fields["type"] == "nominal"
        count = len(attribute.fields["labels"])
        labels = range(count == 2, count) if is_nominal[position] else [0]
        sources += [(position, *scaling, label) for label in labels]
    positions, offsets, spreads, indicated = map(np.array, zip(*sources, strict=True))

    tests = np.flatnonzero(old["columns"] >= 0)
    encoded, columns, values = old["columns"][tests], old["columns"].copy(), old["values"].copy()
    columns[tests] = positions[encoded]
    values[tests] = _unscaled(values[tests], offsets[encoded], spreads[encoded])
    sets: list[np.ndarray] = []
    for node in tests[is_nominal[columns[tests]]]:
        column, test = old["columns"][node], old["values"][node]
        if column < len(categories["codes"]):
            left, _, missing = old["children"][node]
            codes = categories["codes"][column][:-1]
            members = np.unpackbits(old["left_sets"][int(test)].view(np.uint8), bitorder="little")
            known = members[np.nan_to_num(codes).astype(np.intp)]
            goes_left = np.where(np.isnan(codes), missing == left, known)
        else:
            attribute = encoding["attributes"][others.index(columns[node])]
            goes_left = (np.arange(len(attribute.fields["labels"])) == indicated[column]) <= test
        values[node] = len(sets)
        padded = np.pad(goes_left, (0, -len(goes_left) % 32))
        sets.append(np.packbits(padded, bitorder="little").view("<u4"))

    trees = {
        "roots": old["roots"],
        "columns": columns,
        "values": values,
        "children": old["children"],
        "covers": np.zeros(len(columns), np.int32),
        "is_nominal": is_nominal,
        "set_starts": np.cumsum([0, *map(len, sets)]).astype(np.int32),
        "set_words": np.concatenate([np.zeros(0, np.uint32), *sets]),
    }
    model.fields = {name: old[name] for name in ("title", "outcome", "start")} | {
        "statistics": None,
        "trees": Node("boosted-trees", trees),
        "is_logarithmic": False,
        "rounds": len(old["roots"]),
    }


def _unscaled(thresholds: np.ndarray, offsets: np.ndarray, spreads: np.ndarray) -> np.ndarray:
    """The largest floats that scale to at most the thresholds. Undoing the formula would round,
    and send a value that lies on a threshold the other way; so they are found bit by bit."""

    def floats(keys: np.ndarray) -> np.ndarray:
        """Rising keys give rising floats."""
        return np.where(keys >> 63, keys ^ np.uint64(2**63), ~keys).view(np.float64)

    keys = np.zeros(len(thresholds), np.uint64)
    with np.errstate(all="ignore"):
        for bit in reversed(range(64)):
            tried = keys | np.uint64(2**bit)
            scaled = np.clip(
                (floats(tried) / 2 - offsets / 2) / (spreads / 2), -_FARTHEST, _FARTHEST
            )
            keys = np.where(scaled <= thresholds, tried, keys)
    return floats(keys)
