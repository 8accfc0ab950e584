import subprocess
import sys

import pytest

from analysis import limits
from analysis.data.prompt import PromptRow
from analysis.errors import InputError
from analysis.reading.prompts import PromptColumn, prompt_columns, read_groups, read_prompts
from tests.analysis.sources import text_file, workbook


def test_a_benchmark_gives_its_id_and_question_and_keeps_the_rest_from_annotators():
    line = '{"guid": "x", "run_id": 7, "question": "Is it?", "categories": ["Time"], "correct_answer": 1}'
    hidden = {"guid": "x", "categories": '["Time"]', "correct_answer": "1"}
    assert read_prompts([text_file(line, "dev.jsonl")]) == [PromptRow("7", {"text": "Is it?"}, "", hidden)]


def test_named_fields_keep_their_order_their_paragraphs_and_their_length():
    article = "One.\n\nTwo. " + "x" * (limits.FIELD_LENGTH - 11)
    source = text_file(f'doc,Summary,article,system,set\r\nd1,,"{article}",gpt,a\r\n')
    [row] = read_prompts([source], ["article", "summary"], id_column="doc", group_column="set")
    assert row == PromptRow("d1", {"article": article, "summary": ""}, "a", {"system": "gpt"})
    assert list(row.fields) == ["article", "summary"]


def test_a_usual_id_or_group_column_can_be_declined():
    [row] = read_prompts([text_file("id,group,Prompts\n9,g,a\n")], id_column="", group_column="")
    assert row == PromptRow("1", {"text": "a"}, "", {"id": "9", "group": "g"})


def test_trouble_in_an_attribute_stops_nothing():
    [row] = read_prompts([text_file(f"text,note,note,\na,b\0,{'x' * 200_000},d\n")])
    cut = "x" * limits.FIELD_LENGTH
    assert row.attributes == {"note": "b\ufffd", "note (column 3)": cut, "(column 4)": "d"}


@pytest.mark.parametrize(
    ("fields", "message"),
    [(["a", "z"], "no column named “z”"), (["a", "A"], "twice"), (["b"], "empty"), (["a"] * 11, "10 fields")],
)
def test_bad_fields_are_refused(fields, message):
    with pytest.raises(InputError, match=message):
        read_prompts([text_file("a,b\n1,\n")], fields)


def test_the_columns_of_a_file_are_listed_with_samples():
    source = text_file(f"id,article,system\n1,{'x' * 500},a\n2,b,a\n")
    assert prompt_columns([source]) == [
        PromptColumn("id", ("1", "2"), "id"),
        PromptColumn("article", ("x" * 120 + "…", "b"), ""),
        PromptColumn("system", ("a",), ""),
    ]


def test_prompts_without_ids_are_numbered_across_files():
    files = [text_file("Question, then answer.\n\nNA\n", "a.txt"), text_file("text\nOne, two\n")]
    assert read_prompts(files) == [
        PromptRow.plain("1", "Question, then answer."),
        PromptRow.plain("2", "NA"),
        PromptRow.plain("3", "One, two"),
    ]


@pytest.mark.parametrize("text", ["text\tlabel\nIs it?\tx\n", "Exported today\nid\ttext\n1\tIs it?\n"])
def test_a_text_file_with_a_header_is_a_table(text):
    [row] = read_prompts([text_file(text, "excel.txt")])
    assert (row.id, row.text) == ("1", "Is it?")


def test_a_group_typed_in_two_ways_is_one_and_texts_stay_as_typed():
    rows = read_prompts([text_file("Prompt ID,Text,Group\n007,'+' adds,Pair\n7,b,pair.\n8,c,\n")])
    assert rows == [
        PromptRow.plain("007", "'+' adds", "Pair"),
        PromptRow.plain("7", "b", "Pair"),
        PromptRow.plain("8", "c"),
    ]


def test_a_tab_of_instructions_is_left_out():
    book = workbook(About=[["Read me"], ["Be kind"]], Prompts=[["id", "text"], [1, "a"]])
    assert read_prompts([book]) == [PromptRow.plain("1", "a")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,text\n1,a\n2,b\n1,c\n", "row 4: the id “1” is taken by scores.csv, row 2"),
        ("id,text\n1,a\n2, \n", "row 3, column “text”: this cell is empty"),
        ("id,text\n1,a\n,b\n", "row 3, column “id”: this cell is empty"),
        ("id,text\n4.11E+11,a\n", "shortened by a spreadsheet"),
        ("id,body\n1,a\n", "no column named “text”. Its columns are “id”, “body”"),
        ("text,Text\na,b\n", "two columns named"),
        ("text\n" + "x" * (limits.FIELD_LENGTH + 1), "longer than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_prompts_are_refused_by_row(text, message):
    with pytest.raises(InputError, match=message):
        read_prompts([text_file(text)])


def test_too_many_prompts_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "PROMPTS", 3)
    with pytest.raises(InputError, match="more than 3 prompts"):
        read_prompts([text_file("a\nb\n", "a.txt")] * 2)


def test_pairs_that_share_a_prompt_form_one_group():
    groups = read_groups(text_file("origin,entailed\n1,2\n3,4\n2,3\n5,6\n"))
    assert groups == {"1": "1", "2": "1", "3": "1", "4": "1", "5": "5", "6": "5"}


def test_groups_can_be_listed_by_id():
    assert read_groups(text_file("id,group\n1.0,a\n2.0,a\n3.0,\n")) == {"1": "a", "2": "a"}
    with pytest.raises(InputError, match="row 3: “1” is already in group “a”"):
        read_groups(text_file("id,group\n1,a\n1,b\n"))


def test_the_readers_do_not_load_pandas():
    code = "import sys, analysis.reading.scores, analysis.reading.categories; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_a_long_text_that_annotators_see_can_be_the_group_without_being_its_name():
    lines = [f"{article * 300},Summary {n}" for n, article in enumerate(["a", "b", "a", ""])]
    source = text_file("\n".join(["article,summary", *lines]))
    first, other, same, none = (
        row.group for row in read_prompts([source], ["article", "summary"], group_column="article")
    )
    assert first == same != other and "aaaa" not in first and none == ""
