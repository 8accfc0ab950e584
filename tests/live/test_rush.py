from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.harness.rush import ratings_a_prompt, rush


def test_of_people_who_arrive_at_once_exactly_as_many_get_in_as_there_are_places(site):
    study = site.create_study("--calibration", "0", prompts=24)
    arrivals = rush(study, people=30, places=24, prompts_each=3)
    assert Counter(each.outcome for each in arrivals) == {"finished": 24, "full": 6}
    assert ratings_a_prompt(study) == {3: 24}
    assert "Traceback" not in site.logs


def test_a_team_that_asks_and_saves_at_once_gives_each_prompt_just_its_ratings(site):
    options = ("--calibration", "0", "--annotators-per-prompt", "3")
    study = site.create_study(*options, annotators="A,B,C,D,E,F,G", prompts=40)
    keys = [category["key"] for category in study.coordinator.get("").json()["categories"]]

    def work(api, done=0):
        while entries := api.get(f"rounds/main/queue/?offset={done}&limit=3").json()["results"]:
            for entry in entries:
                rating = {"scores": dict.fromkeys(keys, 1)}
                api.put(f"rounds/main/ratings/{entry['id']}/", json=rating).raise_for_status()
            done += len(entries)
        return done

    with ThreadPoolExecutor(7) as threads:
        done = list(threads.map(work, study.annotators.values()))
    # Whoever ended early may be the only one who can take what was left.
    assert sum(map(work, study.annotators.values(), done, strict=True)) == 120
    assert ratings_a_prompt(study) == {3: 40}
