"""What is computed from a release's data: the report, and the final labels."""

import io
import json

import pandas as pd

from analysis.data.study import StudyData
from analysis.release.data_files import Files, read_data, read_options, score_table
from analysis.render.csv_file import csv_bytes
from analysis.render.files import report_files
from analysis.report.build import build_report
from analysis.report.model import Report
from analysis.report.scope import without_excluded

REPORT_FOLDER = "report/"
TOLERANCE = 1e-6  # another processor may round the last digits differently


def compute_results(data: Files) -> tuple[Report, dict[str, bytes]]:
    study = read_data(data)
    report = build_report(study, read_options(data))
    files = {REPORT_FOLDER + name: content for name, content in report_files(report).items()}
    del files[f"{REPORT_FOLDER}report.zip"]
    return report, files | {"labels.csv": labels_csv(report, study)}


def labels_csv(report: Report, study: StudyData) -> bytes:
    """The labels, and in `answers` how many of the annotators who count gave each answer, as JSON."""
    labels, counted = report.labels, without_excluded(study, report.options)
    counts = score_table(counted.ratings).value_counts(["prompt_id", "category", "score"], sort=False)
    answers: dict[tuple[str, str], dict[str, int]] = {}
    for prompt, category, score, count in counts[counts > 0].reset_index().to_numpy().tolist():
        answers.setdefault((prompt, category), {})[score] = count
    cells = zip(labels["prompt_id"], labels["category"], strict=True)
    table = labels.assign(answers=[json.dumps(answers.get(cell, {}), ensure_ascii=False) for cell in cells])
    return csv_bytes(table.assign(data="simulated") if study.simulated else table)


def differing_tables(released: Files, computed: Files) -> list[str]:
    """The names of the released tables whose figures do not come out again."""
    names = [name for name in computed if name.endswith(".csv")]
    return [name for name in names if name not in released or not _are_equal(released[name], computed[name])]


def _are_equal(first: bytes, second: bytes) -> bool:
    if first == second:
        return True
    tables = [pd.read_csv(io.BytesIO(content)) for content in (first, second)]
    try:
        pd.testing.assert_frame_equal(tables[0], tables[1], rtol=TOLERANCE, atol=TOLERANCE)
    except AssertionError, pd.errors.ParserError:
        return False
    return True
