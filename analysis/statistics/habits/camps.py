"""Two camps of annotators, each agreeing within itself, who judge different things."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from analysis.statistics.arrays import Floats, ratio
from analysis.statistics.habits.effects import Effects
from analysis.statistics.habits.ranking import Correlation, Ranking
from analysis.statistics.scores import Mask

LARGEST_LIKENESS = 0.7  # the camps' readings correlate below this, once each camp's noise is allowed for
WEAKEST_CAMP = 0.1  # the correlation within a camp is above this
FOLDS = 5
MOST_ANNOTATORS = 300  # the busiest are searched for camps
WEAKEST_MEMBER = 0.4  # as a share of how strongly the better annotators follow either reading


@dataclass(frozen=True, eq=False)
class Camps:
    smaller: Mask  # (annotators,)
    larger: Mask
    within_smaller: Correlation
    within_larger: Correlation
    between: Correlation

    @property
    def correlations(self) -> tuple[Correlation, Correlation, Correlation]:
        return self.within_smaller, self.within_larger, self.between


def find_camps(ranking: Ranking, is_small_round: bool) -> Camps | None:
    """Some split always looks good by chance, so each fold of prompts tests the other folds' split."""
    everything = np.ones(ranking.scores.prompts, dtype=bool)
    camps = _best_split(ranking, everything, everything)
    if camps is None or _distance(*camps.correlations, LARGEST_LIKENESS) <= 0:
        return None
    folds = 2 if is_small_round else FOLDS
    tested = []
    for is_held_out in ranking.group % folds == np.arange(folds)[:, None]:
        if (split := _best_split(ranking, ~is_held_out, is_held_out)) is None:
            return None
        tested.append(split.correlations)
    smaller, larger, between = map(_averaged, zip(*tested, strict=True))
    distance = _distance(smaller, larger, between, likeness=1 if is_small_round else LARGEST_LIKENESS)
    return camps if Effects(np.array(distance), 0, np.array(1.0), int(ranking.group.max())).shown() else None


def _distance(smaller: Correlation, larger: Correlation, between: Correlation, likeness: float) -> float:
    """How far `between` lies below what readings of this likeness would give, in standard errors.

    A mere difference in skill cannot do that: it makes `between` the geometric mean of the other two.
    The result is no higher than the same figure for either camp's agreement within itself.
    """
    if not (smaller.value > 0 and larger.value > 0 and np.isfinite(between.value)):
        return -np.inf
    limit = likeness * np.sqrt(smaller.value * larger.value)
    of_limit = limit / 2 * (smaller.influence / smaller.value + larger.influence / larger.value)
    gap = Correlation(limit - between.value, of_limit - between.influence)
    within = [camp._replace(value=camp.value - WEAKEST_CAMP) for camp in (smaller, larger)]
    return min(part.value / max(part.error, 1e-9) for part in (gap, *within))


def _averaged(folds: Sequence[Correlation]) -> Correlation:
    values, influences = zip(*folds, strict=True)
    return Correlation(float(np.mean(values)), np.mean(influences, axis=0))


def _best_split(ranking: Ranking, searched: Mask, tested: Mask) -> Camps | None:
    places = _places(ranking, searched)
    strength = np.hypot(*places.T)
    if np.count_nonzero(strength) < 4:
        return None
    members = np.flatnonzero(strength >= WEAKEST_MEMBER * np.quantile(strength[strength > 0], 0.75))
    if len(members) < 4:
        return None

    # Around the circle, cut where the members of each side point most nearly the same way.
    members = members[np.argsort(np.arctan2(places[members, 1], places[members, 0]))]
    before = np.cumsum(places[members], axis=0)
    coherence = np.hypot(*before.T) + np.hypot(*(before[-1] - before).T)
    cut = 2 + int(np.argmax(coherence[1:-2]))
    sides = sorted([members[:cut], members[cut:]], key=lambda side: (len(side), -side.min()))
    smaller, larger = (np.isin(np.arange(len(places)), side) for side in sides)
    return Camps(
        smaller,
        larger,
        ranking.correlation(smaller, prompts=tested),
        ranking.correlation(larger, prompts=tested),
        ranking.correlation(
            _as_within(ranking, smaller, larger), _as_within(ranking, larger, smaller), tested
        ),
    )


def _as_within(ranking: Ranking, camp: Mask, other: Mask) -> Floats:
    """Weights under which a member counts between the camps as much as within their own.

    Otherwise one busy, poor member who mostly meets the other camp would pass for a difference of reading.
    """
    within, between = (ranking.scores.by_annotator(ranking.partner_counts(side)) for side in (camp, other))
    return camp * within / np.maximum(between, 1)


def _places(ranking: Ranking, searched: Mask) -> Floats:
    """Each annotator's loadings on the two main factors of the team's correlations: (annotators, 2)."""
    scores, features = ranking.scores, ranking.ranks.shape[1]
    used = searched[scores.prompt]
    work = scores.by_annotator(used)
    busiest = np.argsort(-work, kind="stable")[: min(MOST_ANNOTATORS, np.count_nonzero(work))]
    places = np.zeros((scores.annotators, 2))
    if len(busiest) < 4:
        return places

    # Dividing by the first Hermite coefficient undoes most of what a rare yes does to a correlation.
    weight = np.nan_to_num(ratio(1, np.linalg.norm(ranking.hermite[..., 0], axis=1) * np.sqrt(work)))
    values = ranking.ranks[used] * weight[scores.annotator[used], None]
    rows = np.repeat(scores.annotator[used], features)
    columns = scores.prompt[used, None] * features + np.arange(features)
    shape = (scores.annotators, scores.prompts * features)
    table = sparse.csr_array((values.ravel(), (rows, columns.ravel())), shape=shape)[busiest]
    products = (table @ table.T).toarray()
    # What someone shares with the team, without their own noise, is taken from their closest colleague.
    np.fill_diagonal(products, 0)
    np.fill_diagonal(products, products.max(axis=1))
    sizes, factors = np.linalg.eigh(products)
    places[busiest] = factors[:, [-1, -2]] * np.sqrt(np.maximum(sizes[[-1, -2]], 0))
    return places * (1 if places[:, 0].sum() >= 0 else -1)
