import subprocess
import sys

import pandas as pd
import pytest

from commonscore.cli import run_file_command
from tests.shared_data import shared


def run(command, out, *arguments):
    run_file_command(command, [*map(str, arguments), "--out", str(out)])
    return {path.name for path in out.iterdir()}


def cycic3(kind):
    return [shared(f"cycic3/dev_{half}_{kind}.jsonl") for half in "ab"]


def test_classify_tags_a_benchmark(tmp_path):
    files = run(
        "classify",
        tmp_path,
        *(shared("paper/scores.csv"), "--prompts", *cycic3("questions")),
        *("--groups", shared("cycic3/cycic3_dev_question_map.csv")),
        *("--apply", shared("cycic3/test_a_questions.jsonl")),
    )
    assert files == {"report.html", "cross_validation.csv", "predictions.csv", "coverage.csv", "sample.csv"}
    assert 0.66 < pd.read_csv(tmp_path / "cross_validation.csv").balanced_accuracy.mean() < 0.72
    assert pd.read_csv(tmp_path / "predictions.csv").probability.between(0, 1).sum() == 500 * 8


def test_reasoners_matches_a_list_to_the_order_of_the_question_files(tmp_path):
    published = shared("paper/model_answers.csv")
    order = pd.concat(pd.read_json(path, lines=True) for path in cycic3("questions")).run_id
    listed = tmp_path / "listed.lst"
    pd.read_csv(published, index_col="run_id").loc[order].to_csv(listed, header=False, index=False)
    run(
        "reasoners",
        tmp_path / "out",
        *(shared("paper/scores.csv"), "--gold", *cycic3("labels"), "--prompts", *cycic3("questions")),
        *("--model", published, "--model", listed),
    )
    assert pd.read_csv(tmp_path / "out/accuracy.csv").right[:2].tolist() == [138, 138]
    assert set(pd.read_csv(tmp_path / "out/paired_tests.csv").difference) == {0}


def test_compare_reads_each_study_on_its_own_scale(tmp_path):
    scores = pd.read_csv(shared("paper/scores.csv"))
    scores.assign(score=2 * scores.score + 1).to_csv(tmp_path / "doubled.csv", index=False)
    later = ("--second", tmp_path / "doubled.csv", "--second-scale", "1-11")
    run("compare", tmp_path / "out", "--first", shared("paper/scores.csv"), *later)
    assert pd.read_csv(tmp_path / "out/comparison.csv").change.tolist() == pytest.approx([0] * 8)


@pytest.mark.slow
def test_plan_needs_no_pilot_and_no_django(tmp_path):
    script = "import sys; from commonscore.cli import main; main(); assert 'django' not in sys.modules"
    arguments = ["plan", "--category-count", "48", "--out", tmp_path]
    subprocess.run([sys.executable, "-c", script, *arguments], check=True, capture_output=True)
    plan = pd.read_csv(tmp_path / "plan.csv")
    assert (plan.screens == 6 * plan.prompts * plan.raters_per_prompt).all()
