from itertools import cycle

import pytest

from analysis.data.model_answers import is_named_like_a_model
from analysis.reading.options import ReadOptions
from analysis.reading.question import Question
from analysis.reading.scores import read_scores
from analysis.reading.source import Source

SCORES = {"Maria": "124535", "Tom": "134525", "third": "124525"}


def sheets(third):
    return [
        Source(
            f"{name.replace('third', third)}.csv",
            ("id,score\n" + "".join(f"p{n},{score}\n" for n, score in enumerate(scores))).encode(),
        )
        for name, scores in SCORES.items()
    ]


def rows(third):
    lines = (f"p{n},{name},{score}\n" for name in SCORES for n, score in enumerate(SCORES[name]))
    return [Source("long.csv", ("id,coder,score\n" + "".join(lines)).replace("third", third).encode())]


def columns(third):
    lines = (f"p{n},{','.join(scores)}\n" for n, scores in enumerate(zip(*SCORES.values(), strict=True)))
    return [Source("wide.csv", (f"id,Maria,Tom,{third}\n" + "".join(lines)).encode())]


def asked(sources, **options):
    with pytest.raises(Question) as question:
        read_scores(sources, ReadOptions(**options))
    return question.value


@pytest.mark.parametrize(
    ("shape", "third", "models"),
    [
        (sheets, "Consensus", []),
        (sheets, "gold_standard", []),
        (rows, "Final labels", []),
        (sheets, "gpt-4o", ["gpt-4o"]),
        (rows, "gpt-4o", ["gpt-4o"]),
        (columns, "gpt-4o", ["gpt-4o"]),
    ],
)
def test_a_final_label_or_a_model_counts_as_a_person_only_on_request(shape, third, models):
    question = asked(shape(third), scale="1-5")
    study = read_scores(shape(third), question.options)
    assert (study.ratings.annotators, [model.name for model in study.models]) == (("Maria", "Tom"), models)
    counted = question.options.changed(**question.doubts[-1].choices[0].changes)
    assert read_scores(shape(third), counted).ratings.annotators == ("Maria", "Tom", third)


def test_the_report_names_a_sheet_that_was_left_out():
    study = read_scores(sheets("Wei"), ReadOptions(scale="1-5", ignore=("wei",)))
    assert study.ratings.annotators == ("Maria", "Tom")
    assert "Left out the file or tab “Wei”." in study.reading_notes


def test_people_are_not_taken_for_models():
    assert not any(map(is_named_like_a_model, ["A2GPT9XQ41", "Claude", "Gemma", "Llamas", "Tillman"]))
    assert all(map(is_named_like_a_model, ["ChatGPT", "judge_gpt4", "llama", "claude-3", "LLM judge"]))


def test_the_words_of_a_likert_scale_are_proposed_in_their_order():
    text = "id,rater1,rater2\n1,Agree,Strongly agree\n2,Disagree,Neutral\n3,Agree,Agree\n"
    question = asked([Source("likert.csv", text.encode())])
    assert question.options.scale == "Disagree<Neutral<Agree<Strongly agree"
    assert question.doubts[0].choices[0].changes == {"scale": "nominal"}


def essays(ids, people="Maria,Tom,Wei"):
    lines = map(",".join, zip(ids, *map(cycle, SCORES.values()), strict=False))
    return [Source("essays.csv", "\n".join([f"Essay,{people}", *lines]).encode())]


@pytest.mark.parametrize("form", ["E0{}", "Essay {}", "10{}", "cat{}.png"])
def test_ids_under_an_unusual_name_are_proposed_as_the_prompts(form):
    ids = [form.format(number) for number in range(30)]
    question = asked(essays(ids), scale="1-5")
    assert "We would take ids from “Essay”" in question.doubts[-1].text
    assert list(read_scores(essays(ids), question.options).ratings.prompts) == ids
    declined = question.options.changed(**question.doubts[-1].choices[0].changes)
    assert read_scores(essays(ids), declined).ratings.prompts[0] == "1"
    assert list(read_scores(essays(ids, "A,B,C"), ReadOptions(scale="1-5")).ratings.prompts) == ids


@pytest.mark.parametrize(
    "cells",
    [
        [f"E{number % 29}" for number in range(30)],
        ["E1", "E2", "E3", "E4", "E5", ""],
        [str(200 + 37 * number % 100) for number in range(30)],
        [f"It was late by {days} days" for days in range(6)],
    ],
    ids=["a repeat", "a blank", "counts of words", "remarks"],
)
def test_other_spare_columns_are_not_taken_for_ids(cells):
    assert not asked(essays(cells), scale="1-5").options.prompt


def test_each_persons_file_is_matched_by_such_ids_in_whatever_order():
    rows = [f"E{number},{score}" for number, score in enumerate("124535")]
    files = [
        Source(f"{name}.csv", "\n".join(["Essay,score", *lines]).encode())
        for name, lines in (("A", rows), ("B", rows[::-1]))
    ]
    assert asked(files, scale="1-5").options.prompt == ("Essay",)


@pytest.mark.parametrize(("third", "kind"), [("gold", "a gold or final label"), ("gpt-4o", "a model")])
def test_options_that_place_the_scores_leave_a_note_on_who_may_be_no_person(third, kind):
    note = f"Counted “{third}” among the people, though by name that may be {kind}."
    for shape, place in ((rows, {"score": "score"}), (columns, {"annotator_columns": ("Maria", third)})):
        assert note in read_scores(shape(third), ReadOptions(scale="1-5", **place)).reading_notes


def test_options_that_place_the_scores_leave_a_note_on_rejected_rows():
    text = "id,coder,score,status\n1,A,1,ok\n1,B,2,rejected\n2,A,3,ok\n2,B,3,ok\n"
    study = read_scores([Source("s.csv", text.encode())], ReadOptions(scale="1-5", score="score"))
    assert "Rows in which “status” is “rejected” were counted like the others." in study.reading_notes


@pytest.mark.parametrize(("people", "is_noted"), [("A,B,G", True), ("A,G,H", False)])
def test_a_column_g_gets_a_note_only_after_a_run_of_letters(people, is_noted):
    study = read_scores(essays("uvwxyz", people), ReadOptions(scale="1-5"))
    assert any("gold" in note for note in study.reading_notes) == is_noted
