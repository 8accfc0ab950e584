from collections import Counter
from uuid import UUID

import numpy as np
import pandas as pd
import pytest

from annotation.models import Member
from annotation.queries.queue import row_order
from annotation.queries.screens import screens
from annotation.services.reports import request_report
from tests.annotation.studies import Trial, computed, table_in


def categories(count):
    return [f"Area {number + 1}" for number in range(count)]


def work(trial, name):
    return list(screens(trial.seat(name, "main")))


@pytest.mark.parametrize(("count", "sizes"), [(8, [8]), (9, [4, 5]), (48, [8] * 6)])
def test_a_screen_has_at_most_eight_categories(count, sizes):
    assert list(map(len, Trial("", categories=categories(count)).study.main_round.blocks)) == sizes


def test_categories_that_look_alike_get_distinct_keys():
    keys = [each.key for each in Trial("", categories=["A b", "a-b", "时间", "空间"]).study.categories.all()]
    assert len(set(keys)) == 4


def test_a_shuffled_queue_has_each_prompt_once_in_an_order_of_ones_own():
    trial = Trial(prompts=30, is_shuffled=True).open_main()
    assert sorted(work(trial, "A")) == sorted(work(trial, "B")) == [(position, 0) for position in range(30)]
    assert work(trial, "A") != work(trial, "B")
    pages = [trial.api("A", "GET", f"rounds/main/queue/?limit=20&offset={start}").json() for start in (0, 20)]
    assert pages[0]["results"] + pages[1]["results"] == trial.queue("A", "main")
    assert [bool(page["next"]) for page in pages] == [True, False]


def test_every_block_and_slider_comes_first_equally_often():
    trial = Trial("ABCDEFGH", categories=categories(32))
    assert set(Counter(work(trial, name)[0].block for name in "ABCDEFGH").values()) == {2}
    assert len({row_order(trial.seat(name, "main"))[0][0] for name in "ABCDEFGH"}) == 8


@pytest.mark.slow
@pytest.mark.parametrize("tiring", [0, 1.0])
def test_a_study_of_48_categories_reports_fatigue_only_where_it_was_planted(tiring):
    """Simulated: 30 annotators, 500 prompts, 3 annotators a screen, and noise that grows as they work."""
    names = [f"Simulated {number}" for number in range(30)]
    trial = Trial([], prompts=500, categories=categories(48), annotators_per_prompt=3, is_shuffled=True)
    for number, name in enumerate(names):
        # A member's id seeds their order.
        Member.objects.filter(pk=trial.add(name).member.pk).update(uid=UUID(int=number))
    trial.open_main(names)
    random = np.random.default_rng(0)
    truth = pd.DataFrame(
        random.uniform(0, 5, (500, 48)), [f"p{n}" for n in range(500)], categories(48)
    ).T.to_dict()
    for name in names:
        queue = trial.queue(name, "main")
        assert len(queue) == 300
        for done, entry in enumerate(queue):

            def score(entry, category, noise=0.8 * (1 + tiring * done / 300)):
                return min(
                    5, max(0, round(random.normal(truth[entry["source_id"]][category["name"]], noise)))
                )

            trial.save(name, "main", entry, score)

    report = computed(request_report(trial.coordinator, "main", parameters={"resamples": 100}))
    assert report.score_count == 500 * 48 * 3
    effects = table_in(report, "order_effects.csv")
    assert effects["p_holm"].notna().all()
    found = effects[effects["p_holm"] <= 0.05]
    assert found[["factor", "outcome"]].values.tolist() == ([["fatigue", "disagreement"]] if tiring else [])
