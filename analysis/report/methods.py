"""A methods paragraph, filled in with the study's own numbers."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from analysis.data.scale import Ordered, Scale
from analysis.plurals import counted
from analysis.report.consensus import consensus_rule
from analysis.report.findings import with_excluded
from analysis.report.judges.sentences import model_methods
from analysis.report.measures import Measure
from analysis.report.model import Design, Report
from analysis.report.sufficiency import FEWEST_GROUPS, FEWEST_POSITIVE_SCORES, FEWEST_POSITIVES
from analysis.report.verdicts import RELIABLE, TENTATIVE
from analysis.report.wording import listed, number
from analysis.statistics.resampling import FEWEST_DEGREES, MOST_UNITS

MOST_LABELS = 12


def methods(report: Report) -> str:
    design = report.design
    sentences = [
        _who_scored_what(report),
        *_checklists(design),
        *design.reading_notes,
        *(
            f"{name} used guidelines version{'s' * (len(used) > 1)} {listed(map(str, used))}."
            for name, used in design.guideline_versions.items()
        ),
        *_amendments(design),
        *_left_out(report),
        f"We measured agreement in each category with Krippendorff's alpha under {_metrics(design)}.",
        _range_of_alpha(report),
        *with_excluded(report),
        _pairs(design),
        pair_rule(design),
        _consensus(design),
        _intervals(report),
        *_other_methods(report),
        *model_methods(report),
        f"The analysis used Commonscore {report.version} with seed {report.options.seed}, "
        f"on data with the SHA-256 hash {report.data_hash}.",
    ]
    return " ".join(filter(None, sentences))


def answers(scale: Scale) -> str:
    """What follows "scored": "on a scale from 0 to 5", or "with the labels A, B and tie"."""
    if not scale.is_ordered:
        return f"with the labels {listed(map(str, scale.points), MOST_LABELS)}"
    if not isinstance(scale, Ordered) or scale.step is None:
        return f"on the ordered scale {' < '.join(map(str, scale.points))}"
    steps = "" if scale.step == 1 else f" in steps of {scale.step}"
    return f"on a scale from {scale.points[0]} to {scale.points[-1]}{steps}"


def _who_scored_what(report: Report) -> str:
    design = report.design
    simulated = "simulated " if report.simulated else ""
    people = counted(len(design.annotators), f"{simulated}annotator")
    if design.is_anonymous:
        people = f"Unnamed {simulated}annotators"
    categories = counted(len(design.categories), "category", "categories")
    scales = _by_phrase(design.measures, lambda measure: answers(measure.scale))
    if len(scales) == 1:
        how = f", {next(iter(scales))}"
    else:
        how = ": " + "; ".join(f"{listed(names)} {phrase}" for phrase, names in scales.items())
    prompts, scores = counted(design.prompts, "prompt"), counted(design.scores, "score")
    return f"{people} scored {prompts} on {categories}{how} ({scores})."


def _checklists(design: Design) -> Iterator[str]:
    for checklist in dict.fromkeys(design.checklists.values()):
        boxes = [name for name, holder in design.checklists.items() if holder == checklist]
        yield f"The checklist “{checklist}” had a box for {listed(boxes)}."


def _amendments(design: Design) -> list[str]:
    if not design.amendments:
        return []
    times = Counter(text.removesuffix(".") for text in design.amendments)
    sentences = [f"{text}." if count == 1 else f"{text} ({count} times)." for text, count in times.items()]
    return [f"The study had {counted(times.total(), 'amendment')} after it was set up.", *sentences]


def _left_out(report: Report) -> Iterator[str]:
    if examples := report.design.examples:
        as_what = "an example" if examples == 1 else "examples"
        yield f"We left out {counted(examples, 'prompt')} that the guidelines gave as {as_what}."
    if names := report.options.exclude:
        yield f"These figures do not count {counted(len(names), 'excluded annotator')} ({listed(names)})."
    if len(report.cannot_tell):
        unsure = counted(report.cannot_tell.answers.sum(), "answer")
        yield f"We left {unsure} of “cannot tell” out of agreement on the value, and measured them apart."


def _metrics(design: Design) -> str:
    metrics = _by_phrase(design.measures, lambda measure: f"the {measure.metric} metric")
    if len(metrics) == 1:
        return next(iter(metrics))
    return ", and ".join(f"{phrase} for {listed(names)}" for phrase, names in metrics.items())


def _pairs(design: Design) -> str:
    cuts = _by_phrase(design.cut, lambda measure: f"{measure.threshold} or more")
    sentences = [
        f"For yes-or-no figures, a score of {cut} counted as belonging to the category."
        if len(names) == len(design.measures)
        else f"On {listed(names)}, a score of {cut} counted as belonging to the category."
        for cut, names in cuts.items()
    ]
    if design.is_anonymous:
        sentences.append("Figures that compare particular annotators were left out, as the scores name none.")
    else:
        sentences.append(
            "We averaged Cohen's kappa and balanced accuracy over the pairs where each was defined."
        )
    return " ".join(sentences)


def _consensus(design: Design) -> str:
    rules = _by_phrase(design.measures, consensus_rule)
    if len(rules) == 1:
        return f"A prompt's consensus was {next(iter(rules))}."
    each = "; ".join(f"{rule} on {listed(names)}" for rule, names in rules.items())
    return f"A prompt's consensus was {each}."


def _by_phrase(measures: Sequence[Measure], phrase: Callable[[Measure], str]) -> dict[str, list[str]]:
    """The categories that each distinct phrase describes."""
    names: dict[str, list[str]] = {}
    for measure in measures:
        names.setdefault(phrase(measure), []).append(measure.category)
    return names


def pair_rule(design: Design) -> str:
    if not design.min_overlap:
        return ""
    rule = f"Pair tables and means keep only pairs who share at least {design.min_overlap} prompts"
    if design.pairs == design.eligible_pairs:
        return f"{rule} ({counted(design.pairs, 'pair')})."
    return f"{rule}, and of those {design.eligible_pairs:,}, the {design.pairs:,} who share most."


def _range_of_alpha(report: Report) -> str:
    defined = report.verdicts.dropna(subset="alpha").sort_values("alpha", kind="stable")
    values = [f"{number(row.alpha, 3)} ({row.category})" for row in defined.itertuples()]
    if len(values) > 1:
        return f"It ranged from {values[0]} to {values[-1]}."
    return f"It was {values[0]}." if values else ""


def _intervals(report: Report) -> str:
    design = report.design
    if not report.options.resamples:
        return "No intervals were computed."
    drawn = (
        "prompts" if design.groups == design.prompts else f"the {design.groups:,} groups of related prompts"
    )
    compared = ", and compared categories on paired resamples with Holm's correction"
    batches = f", dealt at random into {MOST_UNITS:,} batches" * (design.groups > MOST_UNITS)
    return (
        f"The 95% intervals are bias-corrected and accelerated bootstrap intervals from "
        f"{report.options.resamples:,} resamples of {drawn}{batches}. We widened them by using Student's "
        "quantile for the normal one, with Satterthwaite's degrees of freedom from the jackknife values "
        f"(at least {FEWEST_DEGREES}). They generalise to other such prompts scored by these annotators, not "
        "to other annotators. We gave none on fewer than "
        f"{FEWEST_GROUPS} independent prompts, or fewer than {FEWEST_POSITIVES} prompts or "
        f"{FEWEST_POSITIVE_SCORES} scores away from the commonest answer. "
        f"We applied Krippendorff's bands ({RELIABLE:.3f} for reliable, {TENTATIVE} for tentative) to the "
        f"whole interval{compared if len(report.differences) else ''}."
    )


def _other_methods(report: Report) -> Iterator[str]:
    if report.verdicts.team_low.notna().any():
        yield (
            "Intervals for another team add the variance between annotators' influences on alpha, "
            "with Student's quantile."
        )
    if len(report.averages):
        yield (
            "The reliability of the annotators' mean is ICC(2,k), from variance components for prompts, "
            "annotators and the residual (Henderson's method I), with a jackknife interval on Fisher's z."
        )
    if len(report.rounds) and report.rounds.p_holm.notna().any():
        yield "We tested changes between rounds on fresh prompts, with a jackknife and Student's t."
