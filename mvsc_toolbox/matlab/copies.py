"""MATLAB functions that share a name, and the argument that selects one of them."""

import warnings
from typing import Any

# For each name: the values of the argument, and how to tell that copy from its .m file.
COPIES = {
    "Clustering8Measure": {
        "ACCfirst": "it has the line result = [ACC nmi Purity ...], as most copies do",
        "Ffirst": "it has the line result = [Fscore Precision Recall ...]",
    },
    "ClusteringMeasure": {
        "vector": "its first line starts with function result =",
        "separate": "its first line starts with function [ACC MIhat Purity] =",
        "extended": "it returns [result, res], and result has seven scores",
    },
    "compute_nmi": {
        "table": "its first line starts with function [A nmi avgent] =",
        "entropy": "its first line starts with function [nmi clust_ent] =",
    },
    "myNMIACCwithmean": {
        "max": "it has one output, the largest of each score, chosen with the true labels",
        "mean": "it has two outputs, the means and the deviations",
    },
    "myNMIACC": {
        "best": "it assigns res(1) to res(3)",
        "max": "it calls adjrandindex",
        "kmeans": "it calls kmeans, not litekmeans",
    },
    "mykernelkmeans": {
        "sum": "obj is trace(H'*K*H), as in most copies",
        "residual": "it subtracts trace(K) from obj",
    },
    "CLR": {
        "SwMC": "it makes at most 50 passes",
        "LTBPL": "its second argument is called A00, and it makes at most 30 passes",
    },
}


def selector(function: str) -> str:
    """Return the name of the keyword argument that selects a copy of `function`."""
    return "order" if function == "Clustering8Measure" else "copy"


def check_copy(function: str, copy: Any, usual: str | None = None) -> str:
    """Return `copy` if it names a copy of `function`. The error says how to tell them apart.

    Give the argument the default None if the copies' outputs look alike. It is then required,
    unless there is a `usual` copy, which is taken with a warning.
    """
    marks, keyword = COPIES[function], selector(function)
    if isinstance(copy, str) and copy in marks:
        return copy
    advice = (
        f"Different MATLAB functions have this name. Open your {function}.m, or run mvsc scan on "
        "its folder, and pass"
    ) + "".join(f'\n  {keyword}="{name}" if {mark}' for name, mark in marks.items())
    if copy is None and usual:
        warnings.warn(f'{function} assumes {keyword}="{usual}". {advice}', stacklevel=3)
        return usual
    problem = f"needs {keyword}=" if copy is None else f"has no {keyword}={copy!r}"
    raise ValueError(f"{function} {problem}. {advice}")
