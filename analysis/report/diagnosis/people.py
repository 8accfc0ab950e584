"""Causes that lie with particular annotators: someone unrelated, different thresholds, two readings."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from analysis.report.diagnosis.dividing import distance, excess, leading_in_sample
from analysis.report.diagnosis.model import Case, Finding
from analysis.report.diagnosis.team import Team
from analysis.report.wording import listed, number, percent, span
from analysis.statistics.arrays import Floats, ratio
from analysis.statistics.habits.ranking import alpha_if_aligned
from analysis.statistics.pairs import LARGEST_PANEL
from analysis.statistics.scores import Mask, Scores

SMALLEST_COST = 0.1  # to alpha, of someone who follows the rest but less closely


def unrelated(case: Case, team: Team) -> Iterator[Finding]:
    if not team.is_unrelated.any():
        return
    scores, names = team.scores, case.names(team.is_unrelated)
    who, is_one = listed(names), len(names) == 1
    is_constant = team.is_unrelated & (np.count_nonzero(scores.annotator_counts(), axis=1) == 1)
    evidence = []
    if (varies := team.is_unrelated & ~is_constant).any():
        evidence.append(
            f"The scores of {listed(case.names(varies))} correlate at {span(team.following.own[varies])} "
            f"with the others', who correlate at {number(team.correlation.value)} among themselves, "
            "allowing for where each draws the line."
        )
    if is_constant.any():
        evidence.append(f"{listed(case.names(is_constant))} gave one answer throughout.")
    yield Finding(
        case.measure.category,
        "annotator",
        headline=f"{who} {'does' if is_one else 'do'} not follow the rest",
        evidence=" ".join(evidence),
        advice=f"Ask {who} to talk through the dividing prompts. If they read the definition differently, "
        "clarify it; if they were not attending, have their share scored again. As a last resort, such as "
        "for a crowd worker whom you cannot ask, leave them out of the main round's results: choose "
        "“Exclude their scores” on their page, or --exclude for files.",
        annotators=names,
        prompts=leading_in_sample(case, team, distance(scores, team.is_unrelated, ~team.is_unrelated)),
        what_if=f"without {who}",
        what_if_alpha=_alpha_of(case, team, scores.where(~team.is_unrelated[scores.annotator])),
    )


def straggler(case: Case, team: Team) -> tuple[int, float] | None:
    """In a small panel, the one who is shown to agree less than the rest, and alpha without them.

    Someone who is careless on a third of the prompts is not unrelated, yet may be all that is wrong.
    """
    scores = team.scores
    if team.is_small_round or team.camps or team.is_unrelated.any():
        return None
    if np.count_nonzero(scores.by_annotator()) > LARGEST_PANEL:
        return None
    lagging = np.flatnonzero(replace(team.following.shortfall, smallest=0).shown())
    if len(lagging) != 1:
        return None
    person = int(lagging[0])
    without = _alpha_of(case, team, scores.where(scores.annotator != person))
    return (person, without) if without >= case.alpha + SMALLEST_COST else None


def less_close(case: Case, team: Team) -> Finding | None:
    """What to say of a straggler where no cause was found."""
    if (found := straggler(case, team)) is None:
        return None
    person, without = found
    who, is_them = case.ratings.annotators[person], np.arange(team.scores.annotators) == person
    return Finding(
        case.measure.category,
        "none",
        headline=f"{who} agrees less than the rest",
        evidence=f"Allowing for where each draws the line, {who} correlates at "
        f"{number(team.following.own[person])} with the others, and they at "
        f"{number(team.following.rest[person])} among themselves.",
        advice=f"Go through the dividing prompts with {who}. They may have hurried over some, or read the "
        "definition differently.",
        prompts=leading_in_sample(case, team, distance(team.scores, is_them, ~is_them)),
        what_if=f"without {who}",
        what_if_alpha=without,
    )


def readings(case: Case, team: Team) -> Iterator[Finding]:
    if (camps := team.camps) is None:
        return
    scores = team.scores
    smaller, larger = case.names(team.is_in_smaller_camp), case.names(camps.larger & ~team.is_unrelated)
    # Each camp's scores on a prompt are compared only with each other.
    apart = replace(
        scores, prompts=2 * scores.prompts, prompt=2 * scores.prompt + camps.smaller[scores.annotator]
    )
    yield Finding(
        case.measure.category,
        "readings",
        headline="Two readings of the definition",
        evidence=f"{listed(smaller)} correlate at {number(camps.within_smaller.value)} with each other, and "
        f"{listed(larger)} at {number(camps.within_larger.value)}, but the two camps at only "
        f"{number(camps.between.value)}.",
        advice=f"Have {listed(smaller)} explain the dividing prompts to the others. Choose one reading and "
        "write it into the definition, or split the category in two. More annotators will not help.",
        annotators=smaller,
        prompts=leading_in_sample(case, team, distance(scores, camps.smaller, camps.larger)),
        what_if="within each camp",
        what_if_alpha=_alpha_of(case, team, apart.where((camps.smaller | camps.larger)[scores.annotator])),
    )


def thresholds(case: Case, team: Team) -> Iterator[Finding]:
    """Names those who lean the way that weighs most. annotator_categories.csv has everyone's leaning."""
    if not (team.shift.any() and team.ranks_alike):
        return
    weights = np.array([np.sum(np.minimum(sign * team.shift, 0) ** 2, axis=1) for sign in (1, -1)])
    direction, feature = np.unravel_index(np.argmax(weights.round(9)), weights.shape)
    sign = 1 if direction else -1
    side = sign * team.shift[feature] > 0
    others = ~side & np.isfinite(team.offsets.offset[feature])
    names, scale = case.names(side), case.measure.scale
    who, ending = listed(names), "s" if len(names) == 1 else ""

    if team.offsets.labels is None:
        values = np.array(scale.values)
        headline = f"{who} score{ending} {'higher' if sign > 0 else 'lower'} than the rest"
        gap = f"{span(np.abs(team.shift[feature, side]), digits=1)} points {'above' if sign > 0 else 'below'}"
        evidence = f"On the same prompts, {who} score{ending} {gap} the middle annotator."
        if case.measure.yes is not None:
            evidence += f" {who} say{ending} yes to {_rates(team.scores, side, others, case.measure.yes)}."
    else:
        is_label = np.arange(scale.size) == team.offsets.labels[feature]
        values, label = is_label.astype(float), scale.points[team.offsets.labels[feature]]
        headline = f"{who} choose{ending} “{label}” {'more' if sign > 0 else 'less'} often than the rest"
        evidence = f"{who} choose{ending} “{label}” for {_rates(team.scores, side, others, is_label)}."
    gain = alpha_if_aligned(team.ranking) - case.measure.alpha(team.scores.prompt_counts())
    yield Finding(
        case.measure.category,
        "thresholds",
        headline=headline,
        evidence=f"{evidence} Allowing for where each draws the line, people correlate at "
        f"{number(team.correlation.value)}.",
        advice=f"Settle with {who} where the line lies. Rule on the dividing prompts together, and add "
        "them to the guidelines as examples.",
        annotators=names,
        prompts=leading_in_sample(case, team, sign * excess(team.scores, side, others, values)),
        what_if="with thresholds aligned" if case.measure.thresholds else "with everyone's lines aligned",
        what_if_alpha=case.alpha + max(gain, 0),
    )


def answer_rates(scores: Scores, is_counted: Mask) -> Floats:
    """The share of each annotator's scores that are at one of these levels."""
    counts = scores.annotator_counts()
    return ratio(counts @ is_counted, counts.sum(axis=1))


def _rates(scores: Scores, side: Mask, others: Mask, is_counted: Mask) -> str:
    rates = answer_rates(scores, is_counted)
    return f"{span(rates[side], percent, 0)} of prompts; the others, {span(rates[others], percent, 0)}"


def _alpha_of(case: Case, team: Team, changed: Scores) -> float:
    """The gain is that of the team's scores, which in a large study are a sample."""
    before, after = (case.measure.alpha(scores.prompt_counts()) for scores in (team.scores, changed))
    return min(case.alpha + after - before, 1)
