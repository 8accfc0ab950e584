from analysis.release.results import labels_csv
from analysis.report.build import build_report
from analysis.report.options import ReportOptions
from annotation.db.transactions import snapshot
from annotation.models import Round
from annotation.queries.study_data import study_data


def final_labels_csv(round: Round) -> bytes:
    with snapshot():
        study = study_data(round)
    return labels_csv(build_report(study, ReportOptions(resamples=0)), study)
