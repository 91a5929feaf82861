"""Compare two numeric arrays, however they are stored."""

from ..core.arrays import Matrix, is_sparse, to_dense
from .causes import likely_cause
from .measure import Rules, compare_labels, measure


def compare_numbers(a: Matrix, b: Matrix, rules: Rules) -> tuple[bool, float | None, str]:
    """Return whether ours (`a`) agrees with theirs (`b`), the error, and a note."""
    if 0 in a.shape or 0 in b.shape:
        both = 0 in a.shape and 0 in b.shape
        return both, None, "" if both else "one is empty"
    if not (is_sparse(a) and is_sparse(b)) or _is_vector(a) or rules.up_to_permutation:
        a, b = to_dense(a), to_dense(b)
    a, b = _as_float(a), _as_float(b)
    if a.shape != b.shape:
        return False, None, likely_cause(a, b, rules)
    if rules.up_to_permutation:
        return compare_labels(a, b)
    agrees, error = measure(a, b, rules)
    if not agrees:
        return False, error, likely_cause(a, b, rules.for_causes(error))
    allowances = {
        "within atol": error > rules.rtol,
        "up to rotation": rules.up_to_rotation,
        "up to sign": rules.up_to_sign,
        "ours is complex, but only by rounding; take .real": a.dtype.kind == "c" != b.dtype.kind,
    }
    return True, error, next((note for note, applies in allowances.items() if applies), "")


def _is_vector(a: Matrix) -> bool:
    return a.ndim == 1 or 1 in a.shape


def _as_float(a: Matrix) -> Matrix:
    """Widen the type, and drop what MATLAB does not keep: trailing 1s, a vector's orientation."""
    a = a.astype(complex if a.dtype.kind == "c" else float, copy=False)
    if is_sparse(a):
        from scipy.sparse import csr_array

        return csr_array(a)
    while a.ndim and a.shape[-1] == 1:
        a = a[..., 0]
    return a.ravel() if a.size == max(a.shape, default=1) else a
