"""`myNMIACCwithmean` and `myNMIACC`: the scores of many k-means runs on one embedding."""

from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.scaling import unit_rows
from ..core.validation import check_integer, check_labels
from ..metrics import contingency
from .conventions import dense_matrix
from .copies import check_copy
from .kmeans import kmeans
from .kmeans_scores import matlab_scores
from .litekmeans import litekmeans
from .scores import Clustering8Measure, max_nmi
from .stream import stream_for


def myNMIACCwithmean(
    U: Any,
    Y: Any,
    numclass: Any,
    *,
    copy: str | None = None,
    replicates: int | None = None,
    random_state: Any = None,
) -> Array | tuple[Array, Array]:
    """Reset the random stream, and score 50 runs of `litekmeans` on the unit-length rows of `U`.

    Parameters
    ----------
    U : N x m matrix
    Y : vector of N true labels
    numclass : int
    copy : {"max", "mean"}
        Two functions have this name. "max" has one output: the **largest** value of each score.
        The true labels make that choice, so it is optimistic. "mean" has two outputs: the means,
        and the deviations with divisor 50. Without `copy`, "max" runs with a warning.
    replicates : int, optional
        Starts in each run: 1 for "max" and 3 for "mean".
    random_state : int or generator, optional
        Draw from a private stream, and leave the shared one alone (see `rng`).

    Returns
    -------
    ndarray, or two
        [ACC, NMI, purity, F, precision, recall, AR, entropy of the clusters].
    """
    largest = check_copy("myNMIACCwithmean", copy, usual="max") == "max"
    replicates = (1 if largest else 3) if replicates is None else replicates
    runs = _restarts(litekmeans, U, Y, numclass, 50, replicates, random_state)
    table = np.array([Clustering8Measure(Y, labels, order="ACCfirst") for labels in runs])
    return table.max(axis=0) if largest else (table.mean(axis=0), table.std(axis=0))


def myNMIACC(
    U: Any, Y: Any, numclass: Any, *, copy: str | None = None, random_state: Any = None
) -> Array:
    """Reset the random stream, and score k-means on the rows of `U`.

    Parameters
    ----------
    U, Y, numclass, random_state
        As in `myNMIACCwithmean`.
    copy : {"best", "max", "kmeans"}
        Three functions have this name. The first two scale the rows of `U` to length 1, and
        divide NMI by the larger entropy.

        - "best": [ACC, NMI, purity] of one `litekmeans` with 50 starts.
        - "max": the **largest** [ACC, NMI, purity, AR] of 50 runs with 10 starts each. The true
          labels make that choice, so it is optimistic.
        - "kmeans": 2 x 8, the means above the deviations of 20 runs of `kmeans` with 20 starts
          each: [F, precision, recall, NMI, AR, entropy, ACC, purity].
    """
    copy = check_copy("myNMIACC", copy)
    if copy == "kmeans":
        runs = _restarts(kmeans, U, Y, numclass, 20, 20, random_state)
        table = np.array([Clustering8Measure(Y, labels, order="Ffirst") for labels in runs])
        return np.array([table.mean(axis=0), table.std(axis=0, ddof=1)])
    counts = (1, 50) if copy == "best" else (50, 10)
    rows = []
    for labels in _restarts(litekmeans, U, Y, numclass, *counts, random_state):
        scores = matlab_scores(table := contingency(Y, labels))
        rows.append([scores["acc"], max_nmi(table), scores["purity"], scores["ari"]])
    return np.array(rows[0][:3]) if copy == "best" else np.max(rows, axis=0)


def _restarts(
    cluster: Any, U: Any, Y: Any, numclass: Any, runs: int, replicates: int, random_state: Any
) -> list[Array]:
    U = dense_matrix(U, "U")
    check_labels(Y, "Y", len(U))
    k = check_integer(numclass, "numclass", 1, len(U))
    points = unit_rows(U) if cluster is litekmeans else U
    stream = stream_for(random_state)
    stream.reset()
    return [cluster(points, k, Replicates=replicates, random_state=stream)[0] for _ in range(runs)]
