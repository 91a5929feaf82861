"""A reproduction's tables: ours beside the published scores, the lead, and the ablation."""

import math
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from ..metrics import SIX_SCORES
from ..plotting.names import SCORE_NAMES, symbol
from .notes import tuned_note, varied_note
from .rows import BY_TRUE_LABELS, Row
from .score_tables import score_table
from .study import ORDERS, Study
from .tables import Line, Ranked, Table, TableStyle

ORDER_NAMES = {"stored": "as stored", "shuffled": "shuffled"}
_EXTENT_NAMES = {"full": "full", "point": "one point"}
_SHOWN = ("acc", "nmi")
_STYLE = TableStyle()
_MARGIN = 0.005
_CLEARLY = f"Clearly means by more than {_MARGIN} and more than either standard deviation."


@cache
def published() -> dict[str, Any]:
    """Return the published scores and their sources."""
    return tomllib.loads((files(__package__) / "published.toml").read_text(encoding="utf-8"))


def published_scores(row: Row) -> dict[str, dict[str, float]]:
    """Return what each source reports for a row's method and data set."""
    sources = published()["scores"].get(row.dataset.lower(), {})
    name = row.entry.method.name
    return {source: methods[name] for source, methods in sources.items() if name in methods}


def summary_tables(studies: Sequence[Study]) -> Iterator[Table]:
    """Yield the tables that state the outcome."""
    yield _protocol_table(studies)
    yield from map(_beside_published, studies)
    if contested := list(filter(_is_contested, studies)):
        yield _lead_table(contested)
    if ablated := [study for study in studies if study.ablation]:
        yield _ablation_table(ablated)


def score_tables(study: Study) -> Iterator[Table]:
    """Yield the six scores of the comparison and the ablation, in each order."""
    for kind, groups in (("", study.comparison), (" ablation", study.ablation)):
        for order, rows in groups.items():
            caption = f"{study.source.title}{kind}, {ORDER_NAMES[order]}"
            yield score_table(rows, _STYLE, caption, [f"Grid: {_grid_name(study)}."])


def _protocol_table(studies: Sequence[Study]) -> Table:
    body = []
    for study in studies:
        line = [study.source.title, str(study.source.data.n_samples), _grid_name(study)]
        if row := study.own.get("shuffled"):
            grid = {name: row.entry.labels(name) for name in row.entry.grid}
            values = (f"{symbol(name)}: {_listed(items)}" for name, items in grid.items())
            chosen = [
                "failed" if point.error else _listed(point.params.values())
                for point in (own.chosen for own in study.own.values())
            ]
            line += [str(len(row.points)), "; ".join(values), *chosen]
        body.append(line + [""] * (7 - len(line)))
    notes = [
        *studies[0].paper.notes,
        "The paper's method, and baselines that take a DFT along the samples, run as originally "
        "defined, on samples of unit length, in the file's order and in one shuffled order. The "
        "other baselines are the corrected variants, which order cannot affect, so they are "
        "solved once for both.",
        *varied_note([row for study in studies for row in study.rows()]),
    ]
    header = ["Data", "N", "Grid", "Points", "Values", "Chosen as stored", "Chosen shuffled"]
    return Table(
        f"Protocol, with {studies[0].planner.repeats.count} runs of each fit", header, body, notes
    )


def _grid_name(study: Study) -> str:
    return "as given" if study.search else _EXTENT_NAMES.get(study.extent, "coarse")


def _listed(values: Iterable[Any]) -> str:
    return ", ".join(f"{value:g}" if isinstance(value, float) else str(value) for value in values)


def _beside_published(study: Study) -> Table:
    pairs = list(zip(*study.comparison.values()))
    pairs += [(study.corrected, study.corrected)] if study.corrected else []
    body: list[Line] = []
    cited: dict[str, str] = {}
    for stored, shuffled in pairs:
        reported = {} if stored is study.corrected else published_scores(stored)
        for source, theirs in (reported or {"": {}}).items():
            texts = []
            for score in _SHOWN:
                figure = f"{theirs[score]:.3f}" if theirs else ""
                gap = _STYLE.signed(stored.chosen.mean(score) - theirs[score]) if theirs else ""
                texts += [figure, _mean(stored, score), _mean(shuffled, score), gap]
            body.append([stored.marked_title, *map(Ranked, texts), source])
        cited |= {source: published()["sources"][source] for source in reported}
    header = ["Method"]
    for score in _SHOWN:
        header += [f"{score.upper()} published", "As stored", "Shuffled", "Gap"]
    notes = [
        "Gap is ours as stored less the published figure.",
        *tuned_note([row for row, _ in pairs]),
    ]
    notes += [f"{source}: {citation}" for source, citation in cited.items()]
    caption = f"{study.source.title}: ours beside the published means"
    return Table(caption, [*header, "Source"], body, notes)


def _is_contested(study: Study) -> bool:
    """Tell whether the paper's method and at least one baseline have scores in both orders."""
    return bool(study.own) and all(
        not own.chosen.error and any(not row.chosen.error for row in baselines)
        for *baselines, own in study.comparison.values()
    )


def _lead_table(studies: Sequence[Study]) -> Table:
    title = studies[0].own["shuffled"].title
    claims = published()["leads"].get(studies[0].paper.method, {})
    body = []
    for study in studies:
        claim = claims.get(study.source.name.lower(), {})
        contests = [*study.own.items(), ("shuffled", study.corrected)]
        for score in (score for score in SIX_SCORES if score == "acc" or score in claim):
            line: Line = [study.source.title, SCORE_NAMES[score]]
            line += [Ranked(_STYLE.signed(claim.get(score, math.nan)))] * bool(claims)
            for order, row in contests:
                assert row is not None
                rival = _best_baseline(study, order, score)
                line += [Ranked(_STYLE.signed(row.chosen.mean(score) - rival.chosen.mean(score)))]
                line += [rival.marked_title] * (row is not study.corrected)
            body.append(line)
    stored, shuffled = (
        sum(_beats(study.own[order], _best_baseline(study, order, "acc")) for study in studies)
        for order in ORDERS
    )
    notes = [
        f"In ACC, {title} is clearly ahead on {stored} of {len(studies)} data sets as stored, and "
        f"on {shuffled} shuffled.",
        _CLEARLY,
        "Corrected is the lead of that variant, with its defaults, over the shuffled baselines.",
        *tuned_note([row for study in studies for row in study.comparison["shuffled"]]),
    ]
    header = ["Data", "Score", *["Claimed"] * bool(claims), "As stored", "Over", "Shuffled", "Over"]
    caption = f"The lead of {studies[0].own['shuffled'].marked_title} over the best baseline"
    return Table(caption, [*header, "Corrected"], body, notes)


def _ablation_table(studies: Sequence[Study]) -> Table:
    cases = [(study, *case) for study in studies for case in study.ablation.items()]
    titles = list(dict.fromkeys(row.title for *_, rows in cases for row in rows[:-1]))
    titles.append(cases[0][2][-1].title)
    body: list[Line] = []
    for study, order, rows in cases:
        means = {row.title: _mean(row, "acc") for row in rows}
        holds = "yes" if all(_beats(rows[-1], row) for row in rows[:-1]) else "no"
        figures = [Ranked(means.get(title, "")) for title in titles]
        body.append([study.source.title, ORDER_NAMES[order], *figures, holds])
    shuffled = [line[-1] for line in body if line[1] == "shuffled"]
    wins = Counter(
        row.title
        for _, order, (*reduced, whole) in cases
        for row in reduced
        if order == "shuffled" and _beats(whole, row)
    )
    notes = [
        f"Shuffled, the whole model is clearly ahead of every reduced one on "
        f"{shuffled.count('yes')} of {len(shuffled)} data sets "
        f"({'; '.join(f'of {title} on {wins[title]}' for title in titles[:-1])}).",
        _CLEARLY,
    ]
    if any(rows[-1].chosen_by == BY_TRUE_LABELS for *_, rows in cases):
        notes.append(
            "The whole model's parameters were chosen with the true labels, in its favour."
        )
    return Table("Ablation: mean ACC", ["Data", "Order", *titles, "Holds"], body, notes)


def _beats(row: Row, rival: Row) -> bool:
    margin = max(_MARGIN, row.chosen.std("acc"), rival.chosen.std("acc"))
    return row.chosen.mean("acc") - rival.chosen.mean("acc") > margin


def _best_baseline(study: Study, order: str, score: str) -> Row:
    working = [row for row in study.comparison[order][:-1] if not row.chosen.error]
    return max(working, key=lambda row: row.chosen.mean(score))


def _mean(row: Row, score: str) -> str:
    return "failed" if row.chosen.error else f"{row.chosen.mean(score):.3f}"
