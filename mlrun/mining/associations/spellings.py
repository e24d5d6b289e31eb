"""Items that were typed in more than one way."""

import numpy as np

from mlrun.data.reading.values.labels import Spellings, spellings_of
from mlrun.mining.associations.baskets import Baskets


def spelt_alike(baskets: Baskets) -> tuple[Baskets, Spellings]:
    """The baskets with Milk and milk as one item. Of two such spellings, the one in the commoner
    style wins, so that a capital at the start of each line does not."""
    styles = [item.islower() for item in baskets.items]
    rows_in_style = np.bincount(styles, baskets.counts, 2)[np.array(styles, int)]
    weights = rows_in_style + baskets.counts / (1 + baskets.counts.sum())
    spellings = spellings_of(baskets.items, weights.tolist())
    if not spellings.usual:
        return baskets, spellings
    names = [spellings.usual.get(item, item) for item in baskets.items]
    owners = np.repeat(np.arange(len(baskets)), np.diff(baskets.starts))
    return Baskets.of_names(names, owners, baskets.members, baskets.weights), spellings
