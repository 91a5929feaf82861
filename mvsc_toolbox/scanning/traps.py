"""MATLAB's built-in functions whose Python namesakes give other results."""

from tree_sitter import Node

from .source import arguments, text

# Each has a row in docs/matlab.md or docs/random_numbers.md.
TRAPS = {
    "kmeans": "use `idx, *_ = mv.kmeans(...)`; scikit-learn's starts and stops otherwise",
    "eigs": "use `V, D = mv.eigs(...)`; SciPy's eigsh returns the values first, always ascending",
    "mapstd": "use mv.mapstd; it scales rows, with divisor N - 1",
    "quadprog": "use `x, _ = mv.quadprog(...)` on a simplex; other programs need another solver",
    "svds": "SciPy's is ascending and returns V transposed; use np.linalg.svd, then slice",
    "svd": "NumPy returns S as a vector, and V transposed",
    "eig": "NumPy returns the values first; use np.linalg.eigh for a symmetric matrix",
    "shiftdim": "it moves axes, so use transpose, not np.roll",
    "reshape": 'pass order="F", as to ravel for A(:)',
    "zscore": "SciPy divides by N, and gives NaN for a constant column",
    "std": "np.std takes all entries and divides by N; pass axis=0, ddof=1",
    "var": "np.var takes all entries and divides by N; pass axis=0, ddof=1",
    "norm": "that of a matrix is its largest singular value; NumPy's default is 'fro'",
    "fft": "it runs down the first axis, and NumPy's along the last",
    "sort": 'it sorts columns and keeps ties in order; pass axis=0, kind="stable"',
    "round": "NumPy rounds halves to the even number, and MATLAB away from 0",
    "lyap": "SciPy's solve_sylvester and solve_continuous_lyapunov need the last matrix negated",
    "graphconncomp": 'pass connection="strong" to connected_components, and add 1 to the labels',
    "orth": "scipy.linalg.orth gives the same space, but the signs may differ",
    "load": "use mv.loadmat; SciPy's gives some doubles as uint8, which overflow",
    "rng": "use mv.rng; NumPy's seeds give other numbers",
    "RandStream": 'reset(RandStream.getGlobalStream) is mv.rng("reset")',
    "rand": "use mv.rand, which draws MATLAB's numbers, column by column",
    "randi": "use mv.randi; both ends can be drawn",
    "randperm": "use mv.randperm, which counts from 1",
    "randsample": "use mv.randsample, which counts from 1",
    "randn": "MATLAB's draws cannot be repeated in Python; record them with mvsc_trace",
}


def trap(name: str, call: Node) -> str | None:
    """Return the advice for one call of a built-in, if it needs any."""
    given = [text(argument).strip("'\"").lower() for argument in arguments(call)]
    match name, given:
        case "norm", [_, "fro"]:
            return None
        case (("std" | "var"), [_, "1", *_]):
            return f"{name}(A, 1) divides by N, but np.{name}(A, 1) means axis 1; pass axis=0"
        case ("rand", ["state", _]) | ("rand", ["twister", "0"]):
            return "this seeding cannot be repeated in Python; record the draws with mvsc_trace"
        case "randperm", [_, _]:
            return "mv.randperm(n, k) may draw other numbers than MATLAB; record them to be sure"
        case "kmeans", _ if {"cityblock", "hamming", "onlinephase"} & set(given):
            return "mv.kmeans lacks the cityblock and hamming distances, and the online phase"
    return TRAPS.get(name)
