"""Tests of whether methods differ: over data sets, or over subsamples of one.

Runs that differ only in a seed are never tested. They score the same samples again, so any lead,
even of one sample, would come out as significant.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from statistics import fmean

import numpy as np

from ..core.arrays import Array
from ..plotting.names import SCORE_NAMES
from .notes import marked_title_of, tuned_note, varied_note
from .rows import Row
from .tables import Line, Ranked, Table, TableStyle

ALPHA = 0.05
LEAST_DATASETS = 3


@dataclass(frozen=True)
class Ranking:
    """Methods ranked by one score on each of several data sets.

    Attributes
    ----------
    score : str
    datasets : list of str
    mean_ranks : dict
        By title, best first. 1 is best, and equal scores share the mean of their ranks.
    test : {"Friedman test", "sign test"}
        The sign test is for two methods.
    statistic, p_value : float
        Of that test, on whether the methods differ at all.
    pair_p_values : dict
        Nemenyi's post-hoc test for each pair of titles. Read it only if `significant`.
    critical_difference : float
        The least difference of mean ranks that Nemenyi's test finds at the level 0.05.
    left_out : list of str
        The methods that failed, or did not run, on some data set.
    """

    score: str
    datasets: list[str]
    mean_ranks: dict[str, float]
    test: str
    statistic: float
    p_value: float
    pair_p_values: dict[tuple[str, str], float]
    critical_difference: float
    left_out: list[str]

    @property
    def significant(self) -> bool:
        """Whether the methods differ at the level 0.05."""
        return self.p_value < ALPHA


def can_rank(rows: Sequence[Row]) -> bool:
    """Tell whether at least two methods have scores on each of enough data sets."""
    return len(_set_names(rows)) >= LEAST_DATASETS and len(_complete(rows)) >= 2


def rank_rows(rows: Sequence[Row], score: str) -> Ranking:
    """Rank the methods by their mean score. A data set counts once, over all runs and levels."""
    if not can_rank(rows):
        raise ValueError(
            f"Ranks need two methods with scores on each of {LEAST_DATASETS} or more data sets. "
            "For one data set, pass subsample=0.8 to benchmark and use Report.compare."
        )
    complete = _complete(rows)
    names = _set_names(rows)
    means = {
        title: [fmean(r.chosen.mean(score) for r in own if r.source.set_name == x) for x in names]
        for title, own in complete.items()
    }
    left_out = list(dict.fromkeys(row.title for row in rows if row.title not in complete))
    return rank_scores(means, score, names, left_out)


def rank_scores(
    means: dict[str, list[float]], score: str, datasets: list[str], left_out: list[str]
) -> Ranking:
    """Test each method's scores, one for each data set."""
    from scipy import stats

    table = np.array(list(means.values())).round(12)  # so that rounding breaks no tie
    k, n = table.shape
    ranks = dict(zip(means, stats.rankdata(-table, axis=0).mean(axis=1).tolist()))
    error = (k * (k + 1) / (12 * n)) ** 0.5
    if (table == table[0]).all():
        statistic, p_value = 0.0, 1.0
    elif k == 2:
        statistic = int((table[0] > table[1]).sum())
        p_value = stats.binomtest(statistic, int((table[0] != table[1]).sum())).pvalue
    else:
        statistic, p_value = stats.friedmanchisquare(*table)
    ranges = stats.studentized_range(k, np.inf)
    pairs = {
        (a, b): float(p_value if k == 2 else ranges.sf(abs(ranks[a] - ranks[b]) / error))
        for a, b in permutations(ranks, 2)
    }
    return Ranking(
        score=score,
        datasets=datasets,
        mean_ranks=dict(sorted(ranks.items(), key=lambda item: item[1])),
        test="sign test" if k == 2 else "Friedman test",
        statistic=float(statistic),
        p_value=float(p_value),
        pair_p_values=pairs,
        critical_difference=float(ranges.ppf(1 - ALPHA) * error),
        left_out=left_out,
    )


def compare_rows(first: Row, second: Row, score: str) -> tuple[float, float]:
    """Return the mean lead of `first` over the subsamples that both had, and its p-value."""
    share, runs = first.repeats.subsample, min(first.chosen.n_runs, second.chosen.n_runs)
    if share is None or runs < 2:
        raise ValueError(
            "These runs all had the same samples, so a test on them would call any lead "
            "significant. Pass subsample=0.8 to benchmark, with at least 2 repeats."
        )
    for row in (first, second):
        if row.chosen.error:
            raise ValueError(f"{row.title} failed on {row.dataset}: {row.chosen.error}")
    leads = first.chosen.scores[score][:runs] - second.chosen.scores[score][:runs]
    return float(leads.mean()), subsample_p_value(leads, share, first.source.data.n_samples)


def subsample_p_value(leads: Array, share: float, n_samples: int) -> float:
    """Test whether paired leads on random subsamples differ from 0, on either side.

    Subsamples overlap, so their spread is widened as in the corrected resampled t-test of Nadeau
    and Bengio (2003). A lead of j samples has an error of at least √j, as in McNemar's test.
    """
    from scipy import stats

    lead = abs(leads.mean())
    variance = leads.var(ddof=1) * (1 / len(leads) + share / (1 - share))
    error = max(variance, lead / n_samples) ** 0.5
    return float(2 * stats.t.sf(lead / error, len(leads) - 1)) if lead else 1.0


def statistics_tables(rows: Sequence[Row], style: TableStyle) -> list[Table]:
    """Return the tests that the rows allow: none with few data sets and no subsamples."""
    tables = [_rank_table(rows, style)] if can_rank(rows) else []
    leads = [line for score in style.few_scores for line in _leads(rows, score, style)]
    if leads:
        notes = [
            *varied_note(rows),
            "p is that of a two-sided paired t-test, corrected for the overlap of the subsamples.",
        ]
        header = ["Score", "Data set", "Best", "Second", "Lead", "p"]
        tables.append(Table("The lead of the best method on each data set", header, leads, notes))
    return tables


def _rank_table(rows: Sequence[Row], style: TableStyle) -> Table:
    rankings = [rank_rows(rows, score) for score in style.few_scores]
    first, complete = rankings[0], _complete(rows)
    body: list[Line] = [[marked_title_of(complete[title])] for title in first.mean_ranks]
    header, notes = ["Method"], []
    for ranking in rankings:
        name, ranks = SCORE_NAMES[ranking.score], ranking.mean_ranks
        best = next(iter(ranks))
        header += [f"{name} rank", "p"]
        for line, title in zip(body, first.mean_ranks):
            tested = ranking.significant and title != best
            line.append(Ranked(f"{ranks[title]:.2f}", int(ranks[title] == ranks[best])))
            line.append(Ranked(_p(ranking.pair_p_values[best, title]) if tested else "–"))
        verdict = "the methods differ" if ranking.significant else "no difference is shown"
        p = _p(ranking.p_value)
        notes.append(
            f"{name}: {ranking.test}, statistic {ranking.statistic:.2f}, "
            f"p {'' if '<' in p else '= '}{p}; {verdict} at the level {ALPHA}."
        )
    notes += [
        "Where they differ, the column p is Nemenyi's test against the best method. Its critical "
        f"difference is {first.critical_difference:.2f}.",
        "Each data set counts once, with its mean score; the runs are not tested.",
    ]
    if first.left_out:
        notes.append(f"Left out, for lack of a score on some set: {'; '.join(first.left_out)}.")
    ranked = [row for own in complete.values() for row in own]
    notes += [*varied_note(ranked), *tuned_note(ranked)]
    caption = f"Mean ranks over {len(first.datasets)} data sets; 1 is best"
    return Table(caption, header, body, notes)


def _leads(rows: Sequence[Row], score: str, style: TableStyle) -> list[Line]:
    lines: list[Line] = []
    usable = [r for r in rows if r.repeats.subsample and r.chosen.n_runs > 1 and not r.chosen.error]
    for source in dict.fromkeys(row.source for row in usable):
        own = [row for row in usable if row.source is source]
        if len(own) > 1:
            best, second = sorted(own, key=lambda row: -row.chosen.mean(score))[:2]
            lead, p_value = compare_rows(best, second, score)
            names = SCORE_NAMES[score], source.title, best.marked_title, second.marked_title
            lines.append([*names, Ranked(style.signed(lead)), Ranked(_p(p_value))])
    return lines


def _complete(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """Return, by title, the rows of the methods that have a score on every data set."""
    by_title: dict[str, list[Row]] = {}
    for row in rows:
        if not row.chosen.error:
            by_title.setdefault(row.title, []).append(row)
    count = len({row.dataset for row in rows})
    return {title: own for title, own in by_title.items() if len(own) == count}


def _set_names(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(row.source.set_name for row in rows))


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"
