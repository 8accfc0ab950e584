"""People join, score from stale queues, vanish and return, in seeded random order."""

import random
from collections import Counter

import pytest

from analysis.data.allocation import is_in_sample
from analysis.data.prompt import PromptRow
from annotation.models import Assignment
from annotation.queries import coverage
from annotation.queries.screens import screens
from annotation.services import members, prompts
from annotation.services.adding_prompts import add_prompts
from annotation.services.sharing_settings import change_sharing
from tests.annotation.sharing import counts, due, finish, shared_trial, stay_away


class Simulation:
    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.copies, self.percent = chance.choice([2, 3]), chance.choice([100, 100, 20, 50])
        self.present = [f"Simulated {number}" for number in range(chance.randint(2, 5))]
        self.trial = shared_trial(
            self.present,
            self.copies,
            prompts=chance.randint(8, 24),
            categories=[f"Area {number}" for number in range(chance.choice([1, 1, 9]))],
            is_shuffled=chance.random() < 0.5,
        )
        change_sharing(self.trial.coordinator, overlap_percent=self.percent)
        self.away, self.withdrawn, self.retired = [], {}, []
        self.tabs = {name: [] for name in self.present}  # what each browser holds, unscored
        self.lapsed = set()  # (person, screen's id) whose hold has run out
        self.late = Counter()  # of those, the ones that were saved all the same

    def join(self):
        name = f"Simulated {len(self.tabs)}"
        self.trial.add(name)
        self.present.append(name)
        self.tabs[name] = []

    def ask(self):
        name = self.chance.choice(self.present)
        length = self.trial.seat(name, "main").rated + self.chance.randint(1, 8)
        fresh = due(self.trial, name, length)
        self.lapsed -= {(name, entry["id"]) for entry in fresh}
        self.tabs[name] = list({entry["id"]: entry for entry in self.tabs[name] + fresh}.values())

    def score(self):
        name = self.chance.choice(self.present)
        self.send(name, self.chance.randint(1, 4))

    def send(self, name, count):
        for _ in range(min(count, len(self.tabs[name]))):
            entry = self.tabs[name].pop(self.chance.randrange(len(self.tabs[name])))
            self.trial.save(name, "main", entry)  # never refused
            self.late[entry["source_id"], entry["block"]] += (name, entry["id"]) in self.lapsed

    def leave(self):
        if len(self.present) == 1:
            return
        name = self.present.pop(self.chance.randrange(len(self.present)))
        self.lapsed |= {(name, entry["id"]) for entry in self.tabs[name]}
        if self.chance.random() < 0.5:
            self.withdrawn[name] = self.trial[name]
            members.withdraw(self.trial.coordinator, self.withdrawn[name])
        else:
            stay_away([self.trial.seat(name, "main")])
        self.away.append(name)

    def come_back(self):
        if self.away:
            name = self.away.pop(0)
            if name in self.withdrawn:
                members.readmit(self.trial.coordinator, self.withdrawn.pop(name))
            self.present.append(name)
            self.send(name, 2)

    def amend(self):
        coordinator, count = self.trial.coordinator, self.trial.study.prompts.count()
        if self.retired:
            prompts.restore_prompt(coordinator, self.retired.pop())
        elif self.chance.random() < 0.5:
            self.retired.append(f"p{self.chance.randrange(count)}")
            prompts.retire_prompt(coordinator, self.retired[0])
        else:
            add_prompts(coordinator, [PromptRow.plain(f"p{count}", f"Addition {count}.")])

    def run(self):
        acts = [self.ask, self.score, self.join, self.leave, self.come_back, self.amend]
        for act in self.chance.choices(acts, [8, 8, 1, 3, 2, 1], k=45):
            act()
        while len(self.present) < self.copies:
            self.join()
        for name in self.present:
            self.send(name, len(self.tabs[name]))
        finish(self.trial, self.present)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_every_prompt_ends_with_its_ratings_and_no_surplus_but_late_ones(seed):
    simulation = Simulation(seed)
    simulation.run()
    trial = simulation.trial
    round, stored, surplus = trial.seat("Coordinator", "main").round, counts(trial), 0
    for prompt in round.prompts:
        wanted = simulation.copies if is_in_sample(prompt.position, simulation.percent) else 1
        for screen in ((prompt.source_id, block) for block in range(round.block_count)):
            assert wanted <= stored[screen] <= wanted + simulation.late[screen], screen
            surplus += stored[screen] - wanted
    total = stored.total()
    assert coverage.totals(round) == coverage.Totals(rated=total, wanted=total - surplus, surplus=surplus)
    assert coverage.short_prompts(trial.coordinator, round) == []
    for seat in round.seats.all():
        held = Assignment.objects.filter(seat=seat, is_released=False, prompt__is_retired=False)
        assert seat.assigned == held.count() == len(list(screens(seat)))
