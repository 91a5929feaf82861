"""Compare the variables of a ported script with a workspace or a record from MATLAB."""

from .record import save_recorder
from .report import Comparison, ParityReport
from .trace import Trace, TraceMismatch
from .workspaces import check_parity

__all__ = ["Comparison", "ParityReport", "Trace", "TraceMismatch", "check_parity", "save_recorder"]
