"""What the findings and the methods paragraph say about models and about systems."""

from collections.abc import Iterator

import pandas as pd

from analysis.data.model_answers import MODEL_LABELLED, is_named_like_a_model
from analysis.plurals import counted
from analysis.report.judges.rest import CORRECTED, NO_SAMPLE
from analysis.report.judges.verdicts import FAILS, PASSES, WEAK_STANDARD
from analysis.report.model import Report
from analysis.report.sufficiency import TOO_LITTLE
from analysis.report.systems import WIN_RATE
from analysis.report.verdicts import TENTATIVE
from analysis.report.wording import listed
from analysis.statistics.alt_test import FEWEST_PROMPTS, PASS_MARK

MOST_SENTENCES = 8


def model_findings(report: Report) -> list[str]:
    return [*named_like_models(report), *answer_on_models(report), *_rest(report)]


def answer_on_models(report: Report) -> list[str]:
    return [*_verdicts(report), *_weak_standard(report), *_runs_tried(report)]


def named_like_models(report: Report) -> Iterator[str]:
    if names := [name for name in report.design.annotators if is_named_like_a_model(name)]:
        yield (
            f"These figures count {listed(names)} among the people. Name any that is a model among the "
            "model annotators, or it will distort their agreement."
        )


def _verdicts(report: Report) -> list[str]:
    """Categories with the same outcome share a sentence."""
    categories: dict[str, list[str]] = {}
    for category, rows in report.models.groupby("category", sort=False):
        categories.setdefault(_outcome(rows), []).append(str(category))
    sentences = [f"On {listed(names)}, {outcome}." for outcome, names in categories.items()]
    if len(sentences) > MOST_SENTENCES:
        passed = report.models[report.models.verdict == PASSES].category.nunique()
        return [f"A model passes the alt-test in {passed} of {report.models.category.nunique()} categories."]
    return sentences


def _outcome(rows: pd.DataFrame) -> str:
    passed, failed, untested = (
        rows.model[rows.verdict == each].tolist() for each in (PASSES, FAILS, TOO_LITTLE)
    )
    clauses = []
    if passed:
        verb = "passes" if len(passed) == 1 else "pass"
        clauses.append(f"{_models(passed)} {verb} the alt-test, and may stand in for these people")
    if failed:
        verb = "fails" if len(failed) == 1 else "fail"
        clauses.append(f"{_models(failed)} {verb} {'it' if passed else 'the alt-test'}")
    if untested:
        clauses.append(f"there is too little data to test {_models(untested)}")
    return "; ".join(clauses)


def _models(names: list[str]) -> str:
    return f"the {'model' if len(names) == 1 else 'models'} {listed(names)}"


def _weak_standard(report: Report) -> list[str]:
    """The people's alpha is over the prompts that a model answered, so it may be weak for one model alone."""
    passed = report.models[report.models.verdict == PASSES]
    weak = passed.loc[[WEAK_STANDARD in str(note) for note in passed.note]]
    models: dict[tuple[str, str], list[str]] = {}
    for model, rows in weak.groupby("model", sort=False):
        prompts = " to ".join(f"{n:,}" for n in sorted({rows.n.min(), rows.n.max()}))
        models.setdefault((listed(map(str, rows.category)), prompts), []).append(str(model))
    reason = f"the people's own alpha does not reach {TENTATIVE}"
    if len(models) > MOST_SENTENCES:
        return [
            f"{len(weak):,} of the {len(passed):,} passes mean little: on the prompts that the model "
            f"answered, {reason}. The table of models marks them."
        ]
    return [
        f"A pass on {categories} means little for {_models(names)}: on the {prompts} prompts that "
        f"{'it' if len(names) == 1 else 'each'} was tested on, {reason}, "
        "so it is only as good as people who disagree."
        for (categories, prompts), names in models.items()
    ]


def _runs_tried(report: Report) -> Iterator[str]:
    if (tried := report.design.runs_tried) > 1:
        yield f"{tried} models or runs were tried on these prompts, and each is a chance of a lucky pass."


def _rest(report: Report) -> Iterator[str]:
    rest = report.rest
    if rest.empty:
        return
    prompts = (
        f"{counted(int(rest.n.max()), 'prompt')} that {'was' if rest.n.max() == 1 else 'were'} left to models"
    )
    if (rest.source == CORRECTED).all():
        yield f"Figures for the {prompts} are corrected by people's scores on a random sample of them."
    else:
        reason = rest.note[rest.source != CORRECTED].iloc[0]
        offer = " Have people score a random sample to correct them." if reason == NO_SAMPLE else ""
        yield f"Figures for the {prompts} are the model's own, bias included: {reason}.{offer}"


def leaders(report: Report) -> list[str]:
    """Who is first in each category that puts systems in order, and who may be."""
    sentences = []
    for (category, label), rows in ranked_rows(report).groupby(["category", "label"], sort=False):
        what = {"": "the highest mean", WIN_RATE: "the highest win rate"}.get(str(label))
        first, *others = rows.value
        rivals = rows.value[(rows.best_rank == 1) & (rows.value != first)].tolist()
        start = f"On {category}, {first} has {what or f'the largest share of “{label}”'}"
        if not others:
            continue
        if rows.worst_rank.iloc[0] == 1:
            sentences.append(
                f"{start}, and is clearly ahead of {others[0] if len(others) == 1 else 'all others'}."
            )
        else:
            sentences.append(f"{start}, but is not clearly ahead of {listed(rivals or others[:1])}.")
    return sentences[:MOST_SENTENCES]


def ranked_rows(report: Report) -> pd.DataFrame:
    """The rows of `by` that rank systems: a mean score, a win rate, or the share of yes."""
    if report.by.empty:
        return report.by
    yes = {
        (measure.category, str(measure.scale.points[measure.yes.argmax()]))
        for measure in report.design.measures
        if measure.yes is not None
    }
    is_yes = [key in yes for key in zip(report.by.category, report.by.label, strict=True)]
    return report.by[report.by["rank"].notna() & (report.by.label.isin(["", WIN_RATE]) | pd.Series(is_yes))]


def model_methods(report: Report) -> Iterator[str]:
    design = report.design
    tried = counted(design.runs_tried, "model or run was", "models or runs were")
    if design.models:
        yield (
            f"We also had answers from {_models(list(design.models))}. They are {MODEL_LABELLED}, "
            "and count in none of the figures for people."
        )
        yield from filter(None, design.models.values())
    if len(report.models):
        yield (
            "We put each model to the alternative annotator test (Calderon, Reichart and Dror 2025) against "
            f"every person with at least {FEWEST_PROMPTS} prompts, with epsilon {report.options.epsilon:g}, "
            f"the Benjamini-Yekutieli correction at 0.05 and a pass at a winning rate of {PASS_MARK}. "
            f"In all, {tried} tried on these prompts."
        )
    if len(corrected := report.rest[report.rest.source == CORRECTED]):
        yield (
            f"Means and shares over the {corrected.n.max():,} prompts that were left to models have "
            "prediction-powered 95% intervals (PPI++; Angelopoulos, Duchi and Zrnic 2023), from people's "
            f"scores on a simple random sample of {corrected.sampled.max():,}."
        )
    if len(report.by):
        yield (
            f"We compared people's scores by {listed(report.options.by)}, with each prompt counted once. "
            "A mean has a cluster-robust t interval, and a share or a win rate has Wilson's interval with "
            "Rao and Scott's correction for groups. "
            "Differences were paired within groups of prompts where most were shared, and tested with "
            "Student's t on a variance that adds a cluster-robust part for the groups to a part for the "
            "annotators, with Satterthwaite's degrees of freedom and Holm's correction in each category."
        )
