import csv
import io
import json
import shutil
import subprocess
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from analysis.data.simulation import simulate_ratings
from analysis.render import whole_report
from analysis.render.files import live_files, report_files
from analysis.report.build import build_report
from tests.analysis.studies import from_lists, paper_study, report_of
from tests.shared_data import unavailable

FORMULA, MARKUP, TEX = "=1+1", "<script>&\x01", r"[a]\input{x} 50% $_^~#"
CREDIT = "Scores by the Example Lab"


@pytest.fixture(scope="module")
def report():
    ratings = replace(
        simulate_ratings(prompts=60, annotators=3, categories=4),
        categories=(FORMULA, MARKUP, TEX, "Время é 时间"),
        annotators=("*" + TEX, FORMULA, MARKUP),
    )
    texts = dict.fromkeys(ratings.prompts, MARKUP)
    return report_of(
        ratings, title=MARKUP + TEX, texts=texts, comments={FORMULA: MARKUP}, simulated=True, credit=CREDIT
    )


@pytest.fixture(scope="module")
def files(report):
    return report_files(report)


def run(program, *arguments, folder):
    if not shutil.which(program):
        unavailable(f"{program} is not installed (Debian: texlive-latex-recommended, poppler-utils)")
    return subprocess.run(
        [program, *arguments], cwd=folder, check=True, capture_output=True, errors="replace"
    ).stdout


def compiled_text(tex, folder):
    (folder / "tables.tex").write_bytes(tex)
    run("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "tables.tex", folder=folder)
    return " ".join(run("pdftotext", "-layout", "tables.pdf", "-", folder=folder).split())


def test_the_zip_holds_every_other_file(files):
    with zipfile.ZipFile(io.BytesIO(files["report.zip"])) as archive:
        held = {name: archive.read(name) for name in archive.namelist()}
    assert held | {"report.zip": files["report.zip"]} == files
    assert {"report.html", "report.xlsx", "report.json", "tables.tex", "figure_alpha.pdf"} < set(held)


def test_csv_files_have_their_public_columns_at_full_precision(report, files):
    assert {
        name: files[name] for name in ("pairwise.csv", "summary.csv", "disputes.csv")
    }.items() <= live_files(report).items()
    assert files["summary.csv"].startswith(b"category,statistic,threshold,value,ci_low,ci_high,n,note")
    assert files["pairwise.csv"].startswith(
        b"category,threshold,gold,other,n,accuracy,balanced_accuracy,p_value,cohen_kappa,kendall_tau"
    )
    rows = csv.DictReader(io.StringIO(files["pairwise.csv"].decode()))
    assert [float(row["cohen_kappa"]) for row in rows] == report.pairwise.cohen_kappa.tolist()


def test_undefined_is_an_empty_cell_or_null():
    files = report_files(report_of(from_lists([4, 4], [4, 4])))
    assert b"Time,alpha_ordinal,,,,,2,undefined: every score is the same" in files["summary.csv"]
    first = json.loads(files["report.json"])["summary"][0]
    assert (first["threshold"], first["value"]) == (None, None)


def test_users_text_stays_text(files):
    assert b"\n'=1+1," in files["summary.csv"]
    assert b"<script" not in files["report.html"]
    with zipfile.ZipFile(io.BytesIO(files["report.xlsx"])) as workbook:
        assert f"<t>{FORMULA}</t>".encode() in workbook.read("xl/sharedStrings.xml")
        assert not any(b"<f>" in workbook.read(part) for part in workbook.namelist())
    for name in ("figure_alpha.svg", "figure_pairs.svg", "figure_thresholds.svg"):
        assert "<script>&" in "".join(ElementTree.fromstring(files[name]).itertext())


def test_every_text_file_says_that_scores_are_simulated_and_whose_they_are(files):
    for name, content in files.items():
        if not name.endswith((".zip", ".pdf", ".xlsx")):
            assert b"simulated" in content, name
            assert name.endswith(".csv") or CREDIT.encode() in content, name


@pytest.mark.slow
def test_a_pdf_figure_keeps_its_names_and_notices(files, tmp_path):
    (tmp_path / "figure.pdf").write_bytes(files["figure_alpha.pdf"])
    text = run("pdftotext", "figure.pdf", "-", folder=tmp_path)
    assert all(words in text for words in ("Время é", "simulated", CREDIT))


@pytest.mark.slow
def test_latex_compiles_whatever_the_names(files, tmp_path):
    text = compiled_text(files["tables.tex"], tmp_path)
    assert r"\input{x} 50%" in text
    assert "[U+65F6]" in text


@pytest.mark.slow
def test_the_papers_tables_keep_their_layout(tmp_path):
    text = compiled_text(report_files(build_report(paper_study()))["tables.tex"], tmp_path)
    assert "Table 1: Balanced accuracy at threshold 3 on Physical Entities (P.E.)" in text
    assert "Gold" + " Ti. Sp. Ev." * 5 + " A 0.86 0.77** 0.65** 0.87" in text


def test_a_table_too_long_for_the_workbook_is_left_to_its_csv(report, monkeypatch):
    monkeypatch.setattr(whole_report, "MOST_ROWS", len(report.summary) - 1)
    document = json.loads(whole_report.json_bytes(report))
    assert "summary.csv" in document["only_in_csv"]
    assert "summary" not in document
