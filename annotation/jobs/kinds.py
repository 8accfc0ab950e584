"""What each kind of report computes."""

from collections.abc import Callable
from dataclasses import dataclass

from analysis.data.prompt import PromptRow
from analysis.data.study import StudyData
from analysis.errors import InputError
from analysis.further.comparison import compare_studies
from analysis.further.plan_options import PlanOptions, typical_group_size
from analysis.further.planner import plan_study
from analysis.further.reasoners import compare_reasoners
from analysis.reading.answers import read_gold, read_models
from analysis.reading.prompts import read_prompts
from analysis.reading.source import Source
from analysis.render.comparison import comparison_files
from analysis.render.files import dashboard_html, live_files, report_files
from analysis.render.plan import plan_files
from analysis.render.reasoners import reasoner_files
from analysis.report.build import build_report
from analysis.report.options import ReportOptions
from annotation.access.hidden_ids import hides_ids_in_pages
from annotation.db.files import read_files
from annotation.models import Report, ReportFile
from annotation.queries import guideline_text
from annotation.services.reports import report_options


@dataclass(frozen=True)
class Job:
    report: Report
    data: StudyData
    baseline: StudyData | None
    progress: Callable[[str], None]

    @property
    def options(self) -> ReportOptions:
        return report_options(self.report.parameters, self.data.ratings.scales)

    def uploads(self, field: str) -> list[Source]:
        return read_files(self.report.files.filter(input_field=field))

    def prompts(self, field: str) -> list[PromptRow]:
        return read_prompts(sources) if (sources := self.uploads(field)) else []


def agreement(job: Job) -> dict[str, bytes]:
    if not job.report.is_live and not job.data.ratings.answered.any():
        raise InputError("This round has no scores yet. Run the report again once it has.")
    result = build_report(job.data, job.options, job.progress)
    job.progress("Writing the files")
    dashboard = dashboard_html(result, shows_ids=not hides_ids_in_pages(job.report.round))
    files = live_files(result) if job.report.is_live else report_files(result, dashboard)
    return files | {ReportFile.DASHBOARD: dashboard.encode()}


def comparison(job: Job) -> dict[str, bytes]:
    assert job.baseline is not None
    job.progress("Comparing the rounds")
    # Every study has an annotator called A, so only within a study is a pseudonym one person.
    names_match = (
        job.report.baseline is not None and job.report.baseline.study_id == job.report.round.study_id
    )
    return comparison_files(compare_studies(job.baseline, job.data, job.options, names_match=names_match))


def plan(job: Job) -> dict[str, bytes]:
    groups = job.report.round.study.main_round.prompts.values_list("group", flat=True)
    as_here = {"categories": len(job.data.ratings.categories), "group_size": typical_group_size(groups)}
    wanted = as_here | job.report.parameters
    job.progress("Simulating studies")
    return plan_files(plan_study(PlanOptions(**wanted), None if "alpha" in wanted else job.data))


def classifier(job: Job) -> dict[str, bytes]:
    # scikit-learn would double the time that a worker takes to start, and no other job needs it.
    from analysis.further.tagging.classify import classify
    from analysis.further.tagging.embeddings import OnnxEncoder, download_model
    from analysis.render.tagging import tagging_files

    benchmark, encoder = job.prompts("benchmark"), None
    if job.report.parameters["embeddings"]:
        job.progress("Loading the embedding model")
        encoder = OnnxEncoder(download_model())
    definitions = {
        each.name: guideline_text.definition_text(each.category) for each in job.report.round.categories
    }
    job.progress("Training and cross-validating")
    return tagging_files(
        classify(job.data, job.options, benchmark=benchmark, definitions=definitions, encoder=encoder)
    )


def reasoners(job: Job) -> dict[str, bytes]:
    order = [prompt.id for prompt in job.prompts("prompts")]
    gold = read_gold(job.uploads("gold"), order)
    models = read_models(([source] for source in job.uploads("models")), order)
    return reasoner_files(compare_reasoners(job.data, gold, models, job.options))


KINDS: dict[str, Callable[[Job], dict[str, bytes]]] = {
    Report.Kind.AGREEMENT: agreement,
    Report.Kind.COMPARISON: comparison,
    Report.Kind.PLAN: plan,
    Report.Kind.CLASSIFIER: classifier,
    Report.Kind.REASONERS: reasoners,
}


def compute_files(
    report: Report, data: StudyData, baseline: StudyData | None, progress: Callable[[str], None]
) -> dict[str, bytes]:
    return KINDS[report.kind](Job(report, data, baseline, progress))
