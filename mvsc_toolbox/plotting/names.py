"""How scores and parameters are named in tables and figures."""

import re
from typing import Any

SCORE_NAMES = {
    "acc": "ACC",
    "nmi": "NMI",
    "ari": "ARI",
    "f": "F",
    "precision": "Precision",
    "recall": "Recall",
    "purity": "Purity",
    "ri": "RI",
}

_SPELLED = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _SPELLED.split(), strict=True))
SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉", "0123456789"))

_LETTERS = {name: letter for letter, name in GREEK.items()} | {"lam": "λ"}
_LOWERED = str.maketrans({digit: small for small, digit in SUBSCRIPTS.items()})


def symbol(parameter: str) -> str:
    """Return a parameter's name as the papers print it: "lam" is λ, and "beta_2" is β₂."""
    parts = re.fullmatch(r"([A-Za-z]+)_?([0-9]*)", parameter)
    if parts and parts[1] in _LETTERS:
        return _LETTERS[parts[1]] + parts[2].translate(_LOWERED)
    return parameter


def axis_label(parameter: str) -> str:
    """Return a parameter's `symbol` for matplotlib."""
    text = symbol(parameter)
    if text == parameter:
        return plain(text)
    index = "".join(SUBSCRIPTS[digit] for digit in text[1:])
    return rf"$\{GREEK[text[0]]}" + f"_{{{index}}}" * bool(index) + "$"


def score_name(score: str) -> str:
    """Return a score's name as the papers print it."""
    return SCORE_NAMES.get(score, score)


def plain(text: str) -> str:
    """Keep matplotlib from reading a name as mathematics."""
    return text.replace("$", r"\$")


def tick_label(value: Any) -> str:
    """Write a parameter's value, with a power of ten if it is very small or large."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return plain(str(value))
    if value == 0 or 1e-3 <= abs(value) < 1e4 or not abs(value) < float("inf"):
        return f"{value:.4g}" if abs(value) >= 1000 else f"{value:.3g}"
    mantissa, exponent = f"{value:.2e}".split("e")
    factor = "" if float(mantissa) == 1 else rf"{float(mantissa):g}\!\cdot\!"
    return f"${factor}10^{{{int(exponent)}}}$"
