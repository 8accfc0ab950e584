"""Who scores what, and in which order."""

import math
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import combinations, islice
from types import MappingProxyType

# Weighing more of the equally loaded people than this costs time and barely evens the overlap further.
CANDIDATES = 32


def counterbalanced(size: int, turn: int) -> list[int]:
    """Row `turn` of a balanced Latin square on `range(size)`. Turns wrap around.

    Over `size` turns each item takes each place once. Each item also follows each other one equally
    often: over `size` turns where that is even, and with the mirrored square that comes next where it is odd.
    """
    zigzag = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(size)]
    row = [(step + turn) % size for step in zigzag]
    return row[::-1] if size % 2 and turn // size % 2 else row


def is_in_sample(position: int, percent: int) -> bool:
    """Whether a prompt is among the `percent` in a hundred that several people score.

    The prompts are cut into runs of 100 / percent, and one of each run is drawn. So the sample spans the
    file, never falls in step with a pattern in it, and stays as it is when prompts are added.
    """
    return percent == 100 or position == _drawn(position * percent // 100, percent)


def count_in_sample(prompts: int, percent: int) -> int:
    """How many of the positions `range(prompts)` are in the sample."""
    whole_runs = prompts * percent // 100
    return whole_runs + (_drawn(whole_runs, percent) < prompts)


def _drawn(run: int, percent: int) -> int:
    start, stop = math.ceil(run * 100 / percent), math.ceil((run + 1) * 100 / percent)
    return start + zlib.crc32(b"%d" % run) % (stop - start)


def even_share(total: int, loads: Collection[int]) -> int:
    """The lowest load to which everyone must rise to cover `total`. Those already above it keep theirs."""
    below = sorted(loads)
    while below and below[-1] * len(below) > total:
        total -= below.pop()
    return math.ceil(total / len(below)) if below else 0


def share_out[U: Hashable, P: Hashable](
    units: Sequence[U],
    people: Sequence[P],
    copies: int | Mapping[U, int],
    held: Mapping[U, Collection[P]] = MappingProxyType({}),
    seed: int = 0,
) -> list[tuple[U, P]]:
    """The new assignments that bring each unit up to `copies` distinct people, or as many as there are.

    `copies` is one number for all units, or one for each.
    `held` says who has each unit already, and may name people who have left. To hand on a drop-out's open
    work, leave them out of `people` and keep only their finished units in `held`.

    Each place goes to a least loaded person, and among those to the one who has shared least with the
    unit's other people. Any run of consecutive units is therefore even too: list them block by block.
    """
    roster = list(dict.fromkeys(people))
    number = {person: index for index, person in enumerate(roster)}
    teams = {unit: {number[p] for p in holders if p in number} for unit, holders in held.items()}
    workloads = _Workloads(len(roster), teams.values(), random.Random(seed))
    assignments = []
    for unit in dict.fromkeys(units):
        team = teams.get(unit, set())
        wanted = copies if isinstance(copies, int) else copies[unit]
        for _ in range(min(wanted - len(set(held.get(unit, ()))), len(roster) - len(team))):
            assignments.append((unit, roster[workloads.add_to(team)]))
    return assignments


class _Workloads:
    """People by how many units they hold, and how many units each pair shares."""

    def __init__(self, people: int, teams: Collection[set[int]], chance: random.Random) -> None:
        self.chance = chance
        self.shared: list[Counter[int]] = [Counter() for _ in range(people)]
        self.by_load: defaultdict[int, list[int]] = defaultdict(list)
        loads = Counter(person for team in teams for person in team)
        for person in range(people):
            self._queue(person, loads[person])
        for team in teams:
            for first, second in combinations(team, 2):
                self._pair(first, second)

    def add_to(self, team: set[int]) -> int:
        """Add the best placed outsider to `team`, and say who that is."""
        load, candidates = self._least_loaded_outside(team)
        partners = [self.shared[member] for member in team]
        person = min(candidates, key=lambda one: sum([shared.get(one, 0) for shared in partners]))
        self.by_load[load].remove(person)
        if not self.by_load[load]:
            del self.by_load[load]
        self._queue(person, load + 1)
        for member in team:
            self._pair(person, member)
        team.add(person)
        return person

    def _least_loaded_outside(self, team: set[int]) -> tuple[int, list[int]]:
        outsiders = (
            (load, list(islice((one for one in self.by_load[load] if one not in team), CANDIDATES)))
            for load in sorted(self.by_load)
        )
        return next((load, people) for load, people in outsiders if people)

    def _queue(self, person: int, load: int) -> None:
        queue = self.by_load[load]
        queue.insert(self.chance.randint(0, len(queue)), person)

    def _pair(self, first: int, second: int) -> None:
        self.shared[first][second] += 1
        self.shared[second][first] += 1
