import csv
from collections import Counter
from importlib.resources import files

from analysis.reading.categories import read_categories
from analysis.reading.gordon_hobbs import CATEGORIES
from analysis.reading.prompts import read_prompts
from analysis.reading.source import Source
from tests.shared_data import shared

CONTENT = files("annotation") / "content"
DESCRIBED = read_categories(Source("categories.csv", (CONTENT / "gordon_hobbs.csv").read_bytes()))
EXAMPLES = [example for category in DESCRIBED for example in category.examples]
DEMO = list(csv.DictReader((CONTENT / "demo_prompts.csv").read_text(encoding="utf-8").splitlines()))


def test_the_guidelines_cover_the_papers_categories_in_order():
    assert tuple(category.name for category in DESCRIBED) == CATEGORIES
    assert len(EXAMPLES) == 3 * len(CATEGORIES)


def test_the_demo_has_pairs_and_enough_of_every_category():
    assert list(Counter(row["group"] for row in DEMO).values()) == [2] * 100
    assert len({row["group"] for row in DEMO[:20]}) == 20
    for category in range(len(CATEGORIES)):
        belongs = [int(row["relevance"][category]) >= 3 for row in DEMO]
        assert any(belongs[:20])
        assert sum(belongs) >= 35


def test_no_example_or_demo_prompt_is_repeated_or_taken_from_cycic3():
    theirs = read_prompts([Source.from_path(path) for path in shared("cycic3").glob("dev_*_questions.jsonl")])
    ours = {text.casefold() for text in (*EXAMPLES, *(row["text"] for row in DEMO))}
    assert len(ours) == len(EXAMPLES) + len(DEMO)
    assert ours.isdisjoint(prompt.text.casefold() for prompt in theirs)
