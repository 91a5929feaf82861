"""Compare the variables of a ported script with a workspace saved from MATLAB."""

from .report import Comparison, ParityReport
from .workspaces import check_parity

__all__ = ["Comparison", "ParityReport", "check_parity"]
