from collections.abc import Callable

import pandas as pd

from analysis.data.ratings import Ratings
from analysis.data.study import StudyData
from analysis.report.annotators import annotator_tables
from analysis.report.answers import cannot_tell_table, checklist_table, label_tables
from analysis.report.calibration import before_and_after, self_consistency, without_discussed
from analysis.report.consensus import consensus_counts, consensus_labels
from analysis.report.copies import identical_annotators
from analysis.report.diagnosis.advice import advice_table
from analysis.report.diagnosis.diagnose import diagnose
from analysis.report.diagnosis.labels import label_table
from analysis.report.diagnosis.panel import panel_tables
from analysis.report.disputes import dispute_predictors, dispute_table, disputed_scores, dividing_scores
from analysis.report.final_labels import with_final_labels
from analysis.report.fingerprint import data_hash
from analysis.report.judges.rest import with_model_labels
from analysis.report.judges.tables import model_and_system_tables
from analysis.report.measures import measures_of
from analysis.report.model import Design, Report
from analysis.report.options import ReportOptions
from analysis.report.order_effects import order_effects
from analysis.report.pairwise import PairCounts, count_pairs, pairwise_table, score_pair_table
from analysis.report.rounds import round_table
from analysis.report.scope import with_own_exclusions, without_examples, without_excluded
from analysis.report.substitutions import substitutions
from analysis.report.summary import summarize, summary_table
from analysis.report.verdicts import category_differences, verdict_table, verdicts_on
from analysis.statistics.resampling import draw_resamples, group_numbers
from analysis.version import __version__

DEFAULT_OPTIONS = ReportOptions()
MAIN_ROUND = "Main round"  # only it has earlier rounds


def build_report(
    study: StudyData,
    options: ReportOptions = DEFAULT_OPTIONS,
    progress: Callable[[str], None] = lambda step: None,
) -> Report:
    """The same scores, options and version always give the same report, whatever the order of the rows."""
    measures = measures_of(study.ratings, options)
    with_excluded = pd.DataFrame()
    options = with_own_exclusions(study, options)
    if options.exclude:
        everyone, study = study, without_excluded(study, options)
        with_excluded = verdicts_on(
            without_examples(study, everyone.ratings.canonical()), study.groups, options
        )
    everything = study.ratings.canonical()
    ratings = without_examples(study, everything)
    group = group_numbers(ratings.prompts, study.groups)

    progress("Comparing each pair of annotators")
    pairs = count_pairs(ratings, measures)

    progress("Computing coefficients and their intervals")
    resamples = draw_resamples(group, options.resamples, options.seed)
    estimates = summarize(ratings, pairs, resamples)
    label_agreement, confusion = label_tables(ratings, resamples)
    averages, panel = panel_tables(ratings, group)

    progress("Looking at each annotator")
    diagnosis = diagnose(ratings, group, measures)
    named = ratings.only([]).canonical() if ratings.is_anonymous else ratings
    annotators, annotator_categories = annotator_tables(study, named, diagnosis)
    has_order = study.presentation is not None and any(scale.is_ordered for scale in ratings.scales)

    progress("Looking at prompts and categories")
    disputes = dispute_table(study, ratings)
    judged = model_and_system_tables(study, everything, ratings, measures, resamples, options)
    labels = with_model_labels(
        label_table(everything, measures), study, everything, measures, judged["models"]
    )
    return Report(
        title=study.title,
        simulated=study.simulated,
        credit=study.credit,
        design=_design(study, everything, ratings, pairs, resamples.groups),
        options=options,
        version=__version__,
        data_hash=data_hash(study, everything),
        fields=study.fields,
        verdicts=verdict_table(ratings, estimates, measures, resamples),
        advice=advice_table(diagnosis),
        dividing_scores=dividing_scores(diagnosis),
        averages=averages,
        panel=panel,
        summary=summary_table(estimates),
        differences=category_differences(estimates, measures, resamples),
        with_excluded=with_excluded,
        label_agreement=label_agreement,
        confusion=confusion,
        cannot_tell=cannot_tell_table(ratings, resamples),
        checklists=checklist_table(ratings, measures, study.checklists),
        pairwise=pairwise_table(ratings, pairs),
        pairwise_scores=score_pair_table(ratings, pairs),
        annotators=annotators,
        annotator_categories=annotator_categories,
        identical_annotators=identical_annotators(named),
        disputes=disputes,
        disputed_scores=disputed_scores(ratings, disputes),
        dispute_predictors=dispute_predictors(study, disputes),
        rounds=_rounds(study, ratings, options),
        substitutions=substitutions(diagnosis.swaps),
        calibration=before_and_after(study, named, options),
        self_consistency=self_consistency(study, named),
        undiscussed=without_discussed(study, ratings, options),
        order_effects=order_effects(study) if has_order else pd.DataFrame(),
        labels=with_final_labels(labels, study),
        consensus=consensus_labels(everything, measures),
        consensus_counts=consensus_counts(everything, measures),
        comments=pd.DataFrame(
            sorted(entry for entry in study.comments.items() if entry[1].strip()),
            columns=["annotator", "comment"],
        ),
        **judged,
    )


def _design(
    study: StudyData, everything: Ratings, ratings: Ratings, pairs: PairCounts, groups: int
) -> Design:
    return Design(
        measures=tuple(pairs.measures),
        checklists={
            name: study.checklists[name] for name in ratings.categories if study.checklists.get(name)
        },
        annotators=() if ratings.is_anonymous else ratings.annotators,
        is_anonymous=ratings.is_anonymous,
        prompts=len(ratings.prompts),
        groups=groups,
        scores=ratings.score_count,
        examples=len(everything.prompts) - len(ratings.prompts),
        min_overlap=pairs.pairs.min_overlap,
        pairs=len(pairs.pairs),
        eligible_pairs=pairs.pairs.eligible,
        guideline_versions={name: list(used) for name, used in study.guideline_versions.items() if used},
        amendments=list(study.amendments),
        reading_notes=list(study.reading_notes),
        models={model.name: model.origin for model in study.models},
        runs_tried=max(study.runs_tried, len(study.models)),
    )


def _rounds(study: StudyData, ratings: Ratings, options: ReportOptions) -> pd.DataFrame:
    if not study.calibrations:
        return pd.DataFrame()
    rounds = {**study.calibrations, MAIN_ROUND: ratings}
    return round_table(rounds, options, groups=study.groups, guideline_versions=study.guideline_versions)
