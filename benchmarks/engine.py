"""Times the statistics engine, with its peers in the same run. Prints a Markdown table.

python -m benchmarks.engine

Needs the paper's data in ../shared/data. Each row runs in a fresh process, whose peak memory it reports.
"""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import permutations, product
from multiprocessing import get_context
from typing import Any, NamedTuple

import krippendorff
import numpy as np
from scipy import stats
from sklearn import metrics

from analysis.data.ratings import Ratings
from analysis.data.scale import Relevance
from analysis.data.simulation import simulate_ratings
from analysis.data.study import StudyData
from analysis.further.tagging.classify import classify
from analysis.render.files import report_files
from analysis.render.tagging import tagging_files
from analysis.report.build import build_report
from analysis.report.measures import measures_of
from analysis.report.options import ReportOptions
from analysis.report.pairwise import BINARY_STATISTICS, count_pairs, pairwise_table
from analysis.report.summary import alpha_estimates
from analysis.statistics.resampling import draw_resamples
from benchmarks.measuring import duration, peak_memory, print_table, seconds
from benchmarks.simulated import simulated_study
from tests.analysis.studies import paper_study

RESAMPLES = 1000
GIGABYTE = 1e9


class Result(NamedTuple):
    seconds: float
    peer_seconds: float | None = None


class Case(NamedTuple):
    name: str
    run: Callable[[], Result]
    times_peer: float = 0
    seconds: float = np.inf
    gigabytes: float = np.inf


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The median time, and the result."""
    results = []
    return seconds(lambda: results.append(work()), repeats), results[-1]


def looped_pairwise(ratings: Ratings) -> list[list[float]]:
    scores = ratings.levels.reshape(len(ratings.annotators), -1, len(ratings.categories))
    rows = []
    for category, threshold in product(range(len(ratings.categories)), ratings.scales[0].thresholds):
        for gold, other in permutations((scores[..., category] >= threshold).astype(int), 2):
            rows.append(
                [
                    metrics.accuracy_score(gold, other),
                    metrics.balanced_accuracy_score(gold, other),
                    stats.ttest_ind(gold, other).pvalue,
                    metrics.cohen_kappa_score(gold, other),
                    stats.kendalltau(gold, other).statistic,
                ]
            )
    return rows


def paper_values() -> Result:
    ratings = paper_study().ratings.canonical()
    measures = measures_of(ratings, ReportOptions())
    ours, table = timed(lambda: pairwise_table(ratings, count_pairs(ratings, measures)), 21)
    peer, rows = timed(lambda: looped_pairwise(ratings), 3)
    np.testing.assert_allclose(table[list(BINARY_STATISTICS)], rows, atol=1e-9)
    return Result(ours, peer)


def alpha_interval(prompts: int, repeats: int) -> Result:
    counts = simulate_ratings(prompts=prompts, categories=1).value_counts(0)

    def our_interval() -> list[float]:
        resamples = draw_resamples(np.arange(prompts), RESAMPLES, seed=0)
        [alpha] = alpha_estimates("", counts, resamples, ("ordinal",))
        return [alpha.ci_low, alpha.ci_high]

    def peer_interval() -> np.ndarray:
        random = np.random.default_rng(0)
        drawn = (counts[random.integers(prompts, size=prompts)] for _ in range(RESAMPLES))
        values = [krippendorff.alpha(value_counts=rows, level_of_measurement="ordinal") for rows in drawn]
        return np.quantile(values, [0.025, 0.975])

    (ours, interval), (peer, reference) = timed(our_interval, 11), timed(peer_interval, repeats)
    np.testing.assert_allclose(interval, reference, atol=0.15 * np.ptp(reference))
    return Result(ours, peer)


def paper_report() -> Result:
    study = paper_study()
    return Result(timed(lambda: report_files(build_report(study)), 5)[0])


def simulated_report(**design: Any) -> Result:
    study = StudyData(simulate_ratings(**design), simulated=True)
    return Result(timed(lambda: report_files(build_report(study)))[0])


def classifier(prompts: int, **wording: Any) -> Result:
    study = simulated_study(prompts, annotators=5, **wording)
    return Result(timed(lambda: tagging_files(classify(study, ReportOptions())))[0])


DENSE = partial(simulated_report, annotators=50)
SPARSE = partial(simulated_report, annotators=1000, raters_per_prompt=5, categories=10)
HUNDRED = Relevance.between(0, 100)
CASES = [
    Case("The paper's 4,000 values, against scikit-learn and scipy", paper_values, times_peer=200),
    Case("Alpha's interval, 5 x 200, against `krippendorff`", partial(alpha_interval, 200, 5), times_peer=4),
    Case(
        "The same, 5 x 100,000 (ours in 1,000 batches)", partial(alpha_interval, 100_000, 1), times_peer=100
    ),
    Case("The paper's study: report and all files", paper_report, seconds=1),
    Case("1 million simulated scores, 50 annotators", partial(DENSE, prompts=2_500)),
    Case("10 million, 50 annotators", partial(DENSE, prompts=25_000), seconds=30, gigabytes=2),
    Case("1 million, 5 of 1,000 annotators", partial(SPARSE, prompts=20_000)),
    Case("10 million, 5 of 1,000 annotators", partial(SPARSE, prompts=200_000), seconds=30, gigabytes=2),
    Case("10 million on 0-100, 50 annotators", partial(DENSE, prompts=25_000, scale=HUNDRED), seconds=30),
    Case("10 million on 0-100, 5 of 1,000", partial(SPARSE, prompts=200_000, scale=HUNDRED), seconds=30),
    Case("The classifier, on 2,000 short prompts", partial(classifier, 2_000)),
    Case("On 400 of 10,000 characters", partial(classifier, 400, length=(1_540, 1_540)), seconds=10),
]


def row(case: Case) -> list[str]:
    taken, peer = case.run()
    peak = peak_memory(os.getpid())
    targets = {
        f"{case.times_peer}x": (case.times_peer > 0, (peer or 0) / taken >= case.times_peer),
        f"{case.seconds} s": (np.isfinite(case.seconds), taken <= case.seconds),
        f"{case.gigabytes} GB": (np.isfinite(case.gigabytes), peak <= case.gigabytes * GIGABYTE),
    }
    outcome = [
        f"{name} {'met' if met else '**missed**'}" for name, (is_set, met) in targets.items() if is_set
    ]
    against = [duration(peer), f"{peer / taken:,.0f}x"] if peer else ["", ""]
    return [case.name, duration(taken), f"{peak / GIGABYTE:.2f} GB", *against, ", ".join(outcome)]


def main() -> None:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # as the command and the worker do
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes:
        rows = list(processes.map(row, CASES))
    print_table("The statistics engine", ["Job", "Time", "Peak memory", "Peer", "Ratio", "Target"], rows)


if __name__ == "__main__":
    main()
