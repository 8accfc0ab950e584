"""How many prompts, annotators and hours it takes to measure alpha to a given precision.

Each category is imitated by simulated annotators with its alpha and its spread of scores. One large
simulated study gives alpha's standard error, which shrinks with the square root of the number of prompts.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq, nnls
from scipy.special import chdtri

from analysis.data.ratings import Ratings
from analysis.data.scale import Relevance
from analysis.data.simulation import TWIN_CORRELATION, simulate_ratings
from analysis.data.study import StudyData
from analysis.errors import InputError
from analysis.further.plan_options import HIGHEST_ALPHA, PlanOptions, typical_group_size
from analysis.report.diagnosis.panel import panel_tables
from analysis.report.scope import without_examples
from analysis.report.sufficiency import FEWEST_GROUPS, fewest_positives
from analysis.statistics.alpha import Metric, alpha, coincidences, resampled_alpha
from analysis.statistics.arrays import Floats, Indexes
from analysis.statistics.proportions import Z
from analysis.statistics.resampling import FEWEST_DEGREES, draw_resamples, group_numbers, jackknife_variance
from analysis.statistics.variance import annotators_needed, reliability_of_mean

RATERS = (2, 3, 4, 5, 7, 10)
SIMULATED_GROUPS = 8000
PERCENTILES = Relevance.between(0, 199)
MOST_LEVELS = 12  # a finer scale barely changes an ordinal coefficient, and costs its square
IMAGINED_PROMPTS = 2
RANGE_TAIL = 0.05
# The shares of scores from 0 to 5, when there is no pilot: most categories do not apply to most prompts.
ASSUMED_SHARES = np.array([0.5, 0.1, 0.1, 0.1, 0.1, 0.1])


@dataclass(frozen=True, eq=False)
class Plan:
    options: PlanOptions
    pilot: StudyData | None
    category_count: int
    blocks: int
    group_size: int
    designs: pd.DataFrame  # a row for each number of annotators on a prompt
    needs: pd.DataFrame  # a row for each of those and each category: the prompts that it needs
    means: pd.DataFrame  # a row for each ordered category: the annotators that a reliable mean needs
    unusable: list[str]  # the pilot's categories whose alpha is undefined


@dataclass(frozen=True, eq=False)
class CategoryModel:
    name: str
    alpha: float
    shares: Floats  # of the scores at each level
    metric: Metric = "ordinal"
    doubt: tuple[float, float] = (np.nan, np.nan)  # how many times its need may be too high or too low


def plan_study(options: PlanOptions, pilot: StudyData | None = None) -> Plan:
    """Designs under which every category's interval is expected to be at most `options.width` wide."""
    if pilot is None:
        names: tuple[str, ...] = ()
        group_size = options.group_size or 1
        models = [CategoryModel("Any", options.alpha, ASSUMED_SHARES)]
        means = _mean_table([("Any", options.alpha, np.nan, np.nan)])
    else:
        ratings = without_examples(pilot, pilot.ratings.canonical())
        names, group = ratings.categories, group_numbers(ratings.prompts, pilot.groups)
        group_size = options.group_size or typical_group_size(
            pilot.groups.get(p, "") for p in ratings.prompts
        )
        if not (models := pilot_models(ratings, options.alpha, group)):
            raise InputError(
                "The pilot's alpha is undefined in every category: it needs prompts that two people scored, "
                "and scores that vary. Plan from an assumed alpha instead."
            )
        of_one = panel_tables(ratings, group)[1].query("annotators == 1")
        means = _mean_table(of_one[["category", "reliability", "ci_low", "ci_high"]].to_numpy().tolist())
    count = options.categories or len(names) or options.block_size
    blocks = math.ceil(count / options.block_size)
    needs = pd.concat([_needs(model, options.width, group_size) for model in models], ignore_index=True)
    unusable = [name for name in names if name not in set(needs["category"])]
    designs = _designs(needs, blocks, options)
    designs["mean_reliability"] = reliability_of_mean(means.one_annotator.min(), np.array(RATERS))
    return Plan(options, pilot, count, blocks, group_size, designs, needs, means, unusable)


def pilot_models(
    ratings: Ratings, assumed_alpha: float = PlanOptions.alpha, group: Indexes | None = None
) -> list[CategoryModel]:
    """A model of each category whose alpha is defined.

    A category that applied to three of a pilot's prompts can show any alpha, and any rarity. A few imagined
    prompts, with the assumed alpha and evenly spread scores, keep such luck from deciding the plan.
    """
    jackknife = draw_resamples(np.arange(len(ratings.prompts)) if group is None else group, count=0, seed=0)
    models = []
    for category, name in enumerate(ratings.categories):
        counts, scale = ratings.value_counts(category), ratings.scales[category]
        matrix, prompts = coincidences(counts), np.count_nonzero(counts.sum(axis=1) > 1)
        if np.isnan(seen := float(alpha(matrix, scale.metric))):
            continue
        by_level = prompts * matrix.sum(axis=1) / matrix.sum()
        telling = prompts - by_level.max()
        value = (telling * max(seen, 0) + IMAGINED_PROMPTS * assumed_alpha) / (telling + IMAGINED_PROMPTS)
        shares = (by_level + IMAGINED_PROMPTS / len(by_level)) / (prompts + IMAGINED_PROMPTS)
        shares = _coarsened(shares) if scale.is_ordered else np.sort(shares)
        doubt = _doubt(resampled_alpha(counts, jackknife, (scale.metric,))[0], telling)
        models.append(CategoryModel(name, min(value, HIGHEST_ALPHA), shares, scale.metric, doubt))
    return models


def unit_widths(model: CategoryModel, group_size: int = 1) -> Floats:
    """For each number of RATERS, the interval's width times the square root of the number of prompts."""
    prompts = SIMULATED_GROUPS * group_size
    jackknife = draw_resamples(np.arange(prompts) // group_size, count=0, seed=0)
    if model.metric == "nominal":
        studies = [_simulated_labels(model, raters, group_size) for raters in RATERS]
    else:
        agreement = _agreement_behind(model)
        studies = [_simulated(model, agreement, raters, group_size) for raters in RATERS]
    spreads = np.array([resampled_alpha(counts, jackknife, (model.metric,)).var() for counts in studies])
    variances = spreads * (jackknife.units - 1) * prompts
    # A mean over pairs of r raters has variance a + b / r + c / r(r - 1). The fit evens out simulation noise.
    terms = np.array([(1, 1 / raters, 1 / (raters * (raters - 1))) for raters in RATERS])
    fitted, _ = nnls(terms / variances[:, None], np.ones(len(RATERS)))
    return 2 * Z * np.sqrt(terms @ fitted)


def _doubt(left_out: Floats, telling: float) -> tuple[float, float]:
    """The need follows alpha's variance, which a pilot knows only as well as a chi-squared variable does.

    A small pilot may have missed the prompts that sway alpha most, so it takes two `telling` ones, which lie
    away from the commonest answer, to earn a degree of freedom.
    """
    freedom: float = FEWEST_DEGREES
    if telling > 2 * FEWEST_DEGREES:
        freedom = min(jackknife_variance(left_out).freedom, telling / 2)
    low, high = freedom / chdtri(freedom, [RANGE_TAIL, 1 - RANGE_TAIL])
    return float(low), float(high)


def _coarsened(shares: Floats) -> Floats:
    if len(shares) <= MOST_LEVELS:
        return shares
    level = ((shares.cumsum() - shares / 2) * (MOST_LEVELS - 1)).round().astype(int)
    return np.bincount(level, shares).astype(float)


def _agreement_behind(model: CategoryModel) -> float:
    """The correlation of uncut impressions that gives this alpha once they are cut into scores."""

    def excess(agreement: float) -> float:
        return float(alpha(coincidences(_simulated(model, agreement, 3)))) - model.alpha

    return 0.0 if excess(0) >= 0 else brentq(excess, 0, 1, xtol=0.002)


def _simulated(model: CategoryModel, agreement: float, raters: int, group_size: int = 1) -> Floats:
    """Value counts. Scores are simulated as percentiles, and then cut at the model's shares."""
    ratings = simulate_ratings(
        prompts=SIMULATED_GROUPS * group_size,
        annotators=raters,
        categories=1,
        scale=PERCENTILES,
        agreement=agreement,
        prevalence=0.5,
        group_size=group_size,
    )
    # However rare the other scores are, some percentile has to stand for them.
    cuts = np.clip(model.shares.cumsum()[:-1] * PERCENTILES.size, 1, PERCENTILES.high)
    levels = np.searchsorted(cuts, ratings.levels + 0.5).astype(np.int16)
    return replace(ratings, scales=(Relevance.between(0, len(cuts)),), levels=levels).value_counts(0)


def _simulated_labels(model: CategoryModel, raters: int, group_size: int) -> Floats:
    """Value counts. Each annotator sees the true label with chance √alpha, or guesses by the shares."""
    random, prompts = np.random.default_rng(0), SIMULATED_GROUPS * group_size
    own, of_group = random.choice(len(model.shares), (2, prompts), p=model.shares)
    follows_group = random.random(prompts) < np.sqrt(TWIN_CORRELATION)
    truth = np.where(follows_group, of_group[np.arange(prompts) // group_size], own)
    seen = np.sqrt(model.alpha)
    return random.multinomial(
        raters, seen * np.eye(len(model.shares))[truth] + (1 - seen) * model.shares
    ).astype(float)


def _needs(model: CategoryModel, width: float, group_size: int) -> pd.DataFrame:
    widths = unit_widths(model, group_size)
    # Reports give no interval on less than this, however narrow it would be.
    positives = np.array([fewest_positives(raters) for raters in RATERS])
    fewest = np.maximum(FEWEST_GROUPS * group_size, positives / (1 - model.shares.max()))
    prompts, low, high = (
        group_size * np.ceil(np.maximum(times * (widths / width) ** 2, fewest) / group_size)
        for times in (1, *model.doubt)
    )
    return pd.DataFrame(
        {
            "category": model.name,
            "alpha": model.alpha,
            "raters_per_prompt": RATERS,
            "prompts": prompts.astype(int),
            "width": widths / np.sqrt(prompts),
            "prompts_low": pd.array(low.tolist(), dtype="Int64"),
            "prompts_high": pd.array(high.tolist(), dtype="Int64"),
        }
    )


def _mean_table(reliabilities: Sequence[Sequence[Any]]) -> pd.DataFrame:
    """From each category's name, one annotator's reliability, and the ends of its interval."""
    rows = [
        (category, one, *map(annotators_needed, (one, high, low)))
        for category, one, low, high in reliabilities
    ]
    sizes = ["annotators", "annotators_low", "annotators_high"]
    table = pd.DataFrame(rows, columns=["category", "one_annotator", *sizes])
    return table.astype({"one_annotator": float} | dict.fromkeys(sizes, "Int64"))


def _designs(needs: pd.DataFrame, blocks: int, options: PlanOptions) -> pd.DataFrame:
    hardest = needs.loc[needs.groupby("raters_per_prompt")["prompts"].idxmax()].reset_index(drop=True)
    screens = hardest["prompts"] * hardest["raters_per_prompt"] * blocks
    hours = screens * options.seconds / 3600
    annotators = np.maximum(hardest["raters_per_prompt"], np.ceil(hours / options.hours_each)).astype(int)
    return hardest[["raters_per_prompt", "prompts", "width"]].assign(
        annotators=annotators,
        screens=screens,
        hours_each=hours / annotators,
        hours_in_all=hours,
        hardest_category=hardest["category"],
        prompts_low=needs.groupby("raters_per_prompt")["prompts_low"].max().array,
        prompts_high=needs.groupby("raters_per_prompt")["prompts_high"].max().array,
    )
