"""Causes that lie with the category itself: it overlaps another, is rare, or means little to anyone."""

from collections.abc import Iterator

import numpy as np

from analysis.data.scale import YES_NO
from analysis.plurals import counted
from analysis.report.diagnosis.dividing import leading, leading_in_sample, scatter
from analysis.report.diagnosis.model import Case, Finding, Swaps
from analysis.report.diagnosis.people import answer_rates, less_close
from analysis.report.diagnosis.team import FEWEST_TO_SUSPECT, Team
from analysis.report.sufficiency import FEWEST_POSITIVES
from analysis.report.verdicts import RELIABLE, TENTATIVE
from analysis.report.wording import listed, number, percent, span
from analysis.statistics.alpha import alpha, coincidences
from analysis.statistics.habits.unrelated import LARGEST_SHARE
from analysis.statistics.pairs import LARGEST_PANEL
from analysis.statistics.scores import Scores

RARE_SHARE = 0.1
WORTH_SAYING = 0.02  # as a gain in alpha
MOST_OVERLAPS = 3  # named for one category


def overlapping_categories(case: Case, swaps: Swaps) -> Iterator[Finding]:
    ratings, pairs, name = swaps.ratings, swaps.pairs, case.measure.category
    if name not in ratings.categories:
        return
    own = ratings.categories.index(name)
    named = np.flatnonzero(swaps.is_named & ((pairs.first == own) | (pairs.second == own)))
    for pair in named[np.argsort(-pairs.trade_off.size[named])][:MOST_OVERLAPS]:
        other = pairs.first[pair] + pairs.second[pair] - own
        levels = ratings.levels[:, [own, other]].astype(np.intp)
        both = levels.min(axis=1) >= 0
        people = (ratings.prompt[both].astype(np.intp), ratings.annotator[both].astype(np.intp))
        either = Scores(
            YES_NO, len(ratings.prompts), len(ratings.annotators), *people, levels[both].max(axis=1)
        )
        choice = levels[both, 0] - levels[both, 1]
        partner = ratings.categories[other]
        yield Finding(
            name,
            "overlap",
            headline=f"Used in place of {partner}",
            evidence=f"One annotator chose only {name} where another chose only {partner} "
            f"{counted(int(pairs.swaps[pair]), 'time')}. Their habits alone would give "
            f"{round(pairs.expected[pair]):,}.",
            advice=f"Say in both definitions what sets {name} apart from {partner}, and whether a prompt can "
            "be both. If nothing does, merge them.",
            prompts=leading(ratings.prompts, either.by_prompt(choice > 0) * either.by_prompt(choice < 0)),
            what_if=f"merged with {partner}, as yes or no",
            what_if_alpha=float(alpha(coincidences(either.prompt_counts()), "nominal")),
        )


def overlapping_labels(case: Case, team: Team) -> Iterator[Finding]:
    if (swaps := team.label_swaps) is None:
        return
    named = np.flatnonzero(swaps.blur.named(team.is_small_round))
    for pair in named[np.argsort(-swaps.blur.size[named])][:MOST_OVERLAPS]:
        first, second = sorted((swaps.first[pair], swaps.second[pair]))
        both = " and ".join(f"“{case.measure.scale.points[level]}”" for level in (first, second))
        merging = np.eye(len(case.matrix))
        merging[second] = merging[first]
        counts = team.scores.prompt_counts()
        yield Finding(
            case.measure.category,
            "overlap",
            headline=f"{both} are mixed up",
            evidence=f"Alpha is {number(swaps.apart[pair])} for telling {both} from each other, and "
            f"{number(swaps.together[pair])} for telling the two from the other labels.",
            advice=f"Say what sets {both} apart, with the dividing prompts as examples, or merge the two.",
            prompts=leading_in_sample(case, team, counts[:, first] * counts[:, second]),
            what_if=f"with {both} merged",
            what_if_alpha=float(alpha(merging.T @ case.matrix @ merging, "nominal")),
        )


def is_rare(case: Case) -> bool:
    """In a small round, a category of ordinary frequency also has few prompts, so it must have none."""
    enough = 1 if case.is_small_round else FEWEST_POSITIVES
    return case.prompts >= FEWEST_TO_SUSPECT and case.rarer_share < RARE_SHARE and case.rarer_prompts < enough


def rare(case: Case) -> Iterator[Finding]:
    if not is_rare(case):
        return
    scale, yes, team = case.measure.scale, case.measure.yes, case.team
    if yes is None:
        answer = f"anything but “{scale.points[int(np.argmin(case.is_rarer))]}”"
    else:
        answer = "yes" if np.array_equal(yes, case.is_rarer) else "no"
    few = f"only {case.rarer_prompts:,}" if case.rarer_prompts else "none"
    yield Finding(
        case.measure.category,
        "rare",
        headline="Too rare to judge" if answer == "yes" else "Too one-sided to judge",
        evidence=f"At least half of the annotators say {answer} to {few} of "
        f"{case.prompts:,} prompts. Such answers are {percent(case.rarer_share)} of all scores.",
        advice=f"Add prompts until about {2 * FEWEST_POSITIVES} are expected to get the rarer answer, and "
        "score them mixed in with the rest. Until then, alpha says little about the definition.",
        prompts=leading_in_sample(case, team, team.scores.prompt_counts() @ case.is_rarer) if team else (),
    )


def noise(case: Case, team: Team) -> Iterator[Finding]:
    if not team.is_noisy or is_rare(case):
        return
    who = "the others" if team.is_unrelated.any() else "people"
    what_if, what_if_alpha = _collapsed(case)
    yield Finding(
        case.measure.category,
        "noise",
        headline="Nobody agrees much with anybody",
        evidence=f"Allowing for where each draws the line, {who} correlate at only "
        f"{number(team.correlation.value)}.{_laggards(case, team)}",
        advice="Rewrite the definition as a question that can be answered from the prompt, with examples on "
        "both sides, and calibrate again. If that fails too, drop the category.",
        prompts=leading_in_sample(case, team, scatter(team.scores)),
        what_if=what_if,
        what_if_alpha=what_if_alpha,
    )


def nothing_found(case: Case) -> Finding:
    name, team = case.measure.category, case.team
    if team is None:
        evidence = f"{counted(case.prompts, 'prompt')} had two scores or more."
        return Finding(
            name,
            "none",
            "Too few scores to tell",
            evidence,
            "Have more prompts scored, each by two people or more.",
        )
    if case.alpha < RELIABLE and (finding := less_close(case, team)):
        return finding
    evidence = (
        f"Allowing for where each draws the line, people correlate at {number(team.correlation.value)}."
    )
    evidence += _laggards(case, team) + _yes_rates(case, team)
    what_if, what_if_alpha = _collapsed(case)
    if not what_if_alpha > case.alpha + WORTH_SAYING:
        what_if, what_if_alpha = "", np.nan
    if case.alpha >= RELIABLE:
        headline, advice = "No problem shows", "Keep the definition as it is."
    elif team.is_small_round:
        headline = "No cause shows in so few prompts"
        advice = "Talk through the dividing prompts, and add those that you settle to the guidelines."
    else:
        headline = "No single cause" if case.alpha < TENTATIVE else "Only scattered disagreement"
        combined = "the annotators' mean" if case.measure.scale.is_ordered else "the estimated labels"
        advice = f"Use {combined}, not one person's scores. Examples for the dividing prompts may also help."
    prompts = leading_in_sample(case, team, scatter(team.scores))
    return Finding(
        name,
        "none",
        headline,
        evidence,
        advice,
        prompts=prompts,
        what_if=what_if,
        what_if_alpha=what_if_alpha,
    )


def _collapsed(case: Case) -> tuple[str, float]:
    """Alpha with an ordered scale cut in two, at the best cut that leaves neither side rare."""
    scale = case.measure.scale
    if not scale.is_ordered or scale.size == 2:
        return "", np.nan
    is_above = np.arange(scale.size) >= np.arange(1, scale.size)[:, None]
    sides = np.stack([~is_above, is_above], axis=1).astype(float)  # (cuts, 2, levels)
    matrices = sides @ case.matrix @ sides.transpose(0, 2, 1)
    is_usable = matrices.sum(axis=2).min(axis=1) >= RARE_SHARE * case.matrix.sum()
    if not is_usable.any():
        return "", np.nan
    alphas = np.where(is_usable, alpha(matrices, "nominal"), -np.inf)
    best = int(np.argmax(alphas))
    return f"with the scale cut in two, below {scale.points[best + 1]}", float(alphas[best])


def _laggards(case: Case, team: Team) -> str:
    """Describes, in a small panel, those who lag without it being shown."""
    is_present, own = team.scores.by_annotator() > 0, team.following.own
    lags = np.isfinite(team.following.shortfall.size) & (own < LARGEST_SHARE * team.following.rest)
    lags &= ~team.is_unrelated
    if not lags.any() or is_present.sum() > LARGEST_PANEL:
        return ""
    return f" It is lowest for {listed(case.names(lags))}, at {span(own[lags])}, which may be chance."


def _yes_rates(case: Case, team: Team) -> str:
    is_tested = np.isfinite(team.offsets.offset[0])
    if case.measure.yes is None or is_tested.sum() < 2:
        return ""
    rates = np.where(is_tested, answer_rates(team.scores, case.measure.yes), np.nan)
    low, high = (case.ratings.annotators[place] for place in (np.nanargmin(rates), np.nanargmax(rates)))
    fewest, most = percent(np.nanmin(rates)), percent(np.nanmax(rates))
    return "" if fewest == most else f" {low} says yes to {fewest} of prompts, and {high} to {most}."
