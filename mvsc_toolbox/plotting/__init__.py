"""The papers' figures. Each function draws on a given Axes, or on a new one, and returns it."""

from .absence import plot_mask
from .comparisons import plot_ablation, plot_comparison, plot_views
from .embedding import plot_embedding
from .fit import plot_affinity, plot_convergence
from .ranks import plot_critical_difference
from .sensitivity import plot_rates, plot_sensitivity, plot_sensitivity_2d
from .style import paper_figure
from .trust import plot_trust

__all__ = [
    "paper_figure",
    "plot_ablation",
    "plot_affinity",
    "plot_comparison",
    "plot_convergence",
    "plot_critical_difference",
    "plot_embedding",
    "plot_mask",
    "plot_rates",
    "plot_sensitivity",
    "plot_sensitivity_2d",
    "plot_trust",
    "plot_views",
]
