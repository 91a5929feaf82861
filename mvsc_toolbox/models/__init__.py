"""Write an objective as a sum of terms, and solve it.

>>> from mvsc_toolbox import models as M
>>> print(M.TubalNorm() + 0.1 * M.L21())
TNN(Z) + 0.1 * ||E||_2,1
"""

from .errors import L1, L21, Error, Frobenius
from .objective import Objective, Term
from .penalties import Penalty, TubalNorm, UnfoldingNorm
from .rules import Rule, concave, log_det, log_square, schatten, soft_threshold, weighted
from .smooth import Consensus, Diversity, GraphSmoothness, Quadratic, Smooth, SpectralEmbedding
from .solver import solve
from .state import State

__all__ = [
    "L1", "L21", "Consensus", "Diversity", "Error", "Frobenius", "GraphSmoothness", "Objective",
    "Penalty", "Quadratic", "Rule", "Smooth", "SpectralEmbedding", "State", "Term", "TubalNorm",
    "UnfoldingNorm", "concave", "log_det", "log_square", "schatten", "soft_threshold", "solve",
    "weighted",
]  # fmt: skip
