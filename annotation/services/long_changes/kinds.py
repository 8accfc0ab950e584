"""What each kind of long change does to a batch of rows."""

import random
import uuid
from abc import ABC, abstractmethod
from collections import defaultdict
from dataclasses import dataclass, field
from typing import ClassVar

from django.db.models import F, QuerySet, TextField
from django.db.models.functions import Cast, Length

from analysis.plurals import counted
from annotation.db.bulk import without_key
from annotation.db.turns import all_ids
from annotation.models import ModelAnswer, Prompt, Rating, Round, Study
from annotation.queries.amendments import affected_ratings, counting
from annotation.queries.model_members import unscored_prompts
from annotation.queries.shares import position_count
from annotation.services.amendments import sent_back, shift_tallies
from annotation.services.workloads import shift_queues

# One transaction can take this much.
FEW_ROWS, FEW_CHARACTERS = 1_000, 2_000_000


@dataclass(kw_only=True)
class LongChange(ABC):
    """Its class's name and its fields are stored while it is under way."""

    doing: ClassVar[str]
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    done: int = 0

    def is_small(self, study: Study) -> bool:
        return position_count(study) <= FEW_ROWS

    @abstractmethod
    def remaining(self, study: Study) -> list[int]:
        """The ids of the rows to change, read without the study's lock."""

    @abstractmethod
    def apply(self, study: Study, ids: list[int]) -> int:
        """Under the lock, changes those that are still to be changed. Returns how many count as done."""

    @abstractmethod
    def act(self) -> str:
        """For the audit log and the methods. Empty if nothing has changed."""


@dataclass(kw_only=True)
class AddPrompts(LongChange):
    """They wait in a hidden study, at the positions that they will have."""

    doing = "Adding prompts"
    waiting_room: int
    count: int
    characters: int
    is_for_models: bool

    def is_small(self, study: Study) -> bool:
        return self.count <= FEW_ROWS and self.characters <= FEW_CHARACTERS

    def remaining(self, study: Study) -> list[int]:
        # In order, since a study's positions have no gaps.
        return all_ids(Prompt.objects.filter(study=self.waiting_room).order_by("position"))

    def apply(self, study: Study, ids: list[int]) -> int:
        waiting = [
            pk for pk, holder in _prompts_with(ids).values_list("pk", "study") if holder == self.waiting_room
        ]
        sampling = Prompt.Sampling.REST if self.is_for_models else ""
        return _prompts_with(waiting).update(study=study, is_retired=self.is_for_models, sampling=sampling)

    def act(self) -> str:
        return f"added {counted(self.done, 'prompt')}{' for models to label' if self.is_for_models else ''}"


class LeaveToModels(LongChange):
    doing = "Leaving prompts to models"

    def remaining(self, study: Study) -> list[int]:
        # The longest first, or a batch that was sized on short prompts could be full of long ones.
        length = Length(Cast("fields", TextField()))
        return all_ids(unscored_prompts(study.main_round.prompts).order_by(length.desc()))

    def apply(self, study: Study, ids: list[int]) -> int:
        unscored = all_ids(unscored_prompts(_prompts_with(ids)))
        prompts = _prompts_with(unscored[: study.main_round.prompt_count - 1])  # People keep at least one.
        shift_queues(prompts, -1)
        count = prompts.update(is_retired=True, sampling=Prompt.Sampling.REST)
        _shift_prompt_count(study, -count)
        return count

    def act(self) -> str:
        return f"set aside {counted(self.done, 'prompt')} for models to label" if self.done else ""


@dataclass(kw_only=True)
class DrawSample(LongChange):
    """Each of the rest is as likely as any other, and nobody can choose the seed."""

    doing = "Drawing the sample"
    count: int

    def remaining(self, study: Study) -> list[int]:
        rest = all_ids(study.prompts.filter(sampling=Prompt.Sampling.REST))
        return random.SystemRandom().sample(rest, min(self.count - self.done, len(rest)))

    def apply(self, study: Study, ids: list[int]) -> int:
        rest = set(all_ids(_prompts_with(ids).filter(sampling=Prompt.Sampling.REST)))
        drawn = _prompts_with([pk for pk in ids if pk in rest][: self.count - self.done])
        retired = all_ids(drawn.filter(is_retired=True))
        # A browser may have held a rating of one when it was set aside.
        shift_tallies(Rating.objects.filter(prompt__in=retired, is_sent_back=False), +1)
        shift_queues(_prompts_with(retired), +1)
        _shift_prompt_count(study, len(retired))
        return drawn.update(is_retired=False, sampling=Prompt.Sampling.SAMPLE)

    def act(self) -> str:
        return f"drew {self.done:,} of the prompts left to models at random, for people to score"


@dataclass(kw_only=True)
class SendCategoryBack(LongChange):
    """Takes out the scores that were given to its earlier meaning. The revisions keep them."""

    doing = "Sending screens back"
    key: str
    meaning_version: int
    subject: str

    def is_small(self, study: Study) -> bool:
        return study.present_round.rating_count <= FEW_ROWS

    def remaining(self, study: Study) -> list[int]:
        ratings = affected_ratings(study, category=study.categories.get(key=self.key))
        return all_ids(self._outdated(ratings).order_by("pk"))

    def apply(self, study: Study, ids: list[int]) -> int:
        ratings = self._outdated(Rating.objects.filter(pk__in=ids))
        count = shift_tallies(counting(ratings), -1)
        ratings.update(scores=without_key("scores", self.key), is_sent_back=True)
        return count

    def _outdated(self, ratings: QuerySet[Rating]) -> QuerySet[Rating]:
        """Meanwhile, people may have scored by the new meaning."""
        return ratings.filter(guidelines_version__lt=self.meaning_version)

    def act(self) -> str:
        return f"changed {self.subject} in meaning, {sent_back(self.done)}"


@dataclass(kw_only=True)
class AddAnswers(LongChange):
    """Models' further answers wait with hidden models. Each replaces an earlier one to the same screen."""

    doing = "Adding models' answers"
    moves: list[tuple[int, int]]  # the keys of a hidden model, and of the one that gets its answers
    count: int

    def is_small(self, study: Study) -> bool:
        return self.count <= FEW_ROWS

    def remaining(self, study: Study) -> list[int]:
        holders = [holder for holder, _ in self.moves]
        return all_ids(ModelAnswer.objects.filter(member__in=holders).order_by("pk"))

    def apply(self, study: Study, ids: list[int]) -> int:
        rows = ModelAnswer.objects.filter(pk__in=ids).values_list("member", "round", "block", "prompt")
        prompts_of = defaultdict(list)
        for holder, round, block, prompt in rows:
            prompts_of[holder, round, block].append(prompt)
        model_of, count = dict(self.moves), 0
        for (holder, round, block), prompts in prompts_of.items():
            if holder in model_of:  # Otherwise another process has moved them.
                to_screens = ModelAnswer.objects.filter(round=round, block=block, prompt__in=prompts)
                to_screens.filter(member=model_of[holder]).delete()
                count += to_screens.filter(member=holder).update(member=model_of[holder])
        return count

    def act(self) -> str:
        return ""  # It is no amendment to the study, and the upload is in the audit log.


KINDS = {
    kind.__name__: kind for kind in (AddPrompts, LeaveToModels, DrawSample, SendCategoryBack, AddAnswers)
}


def _prompts_with(ids: list[int]) -> QuerySet[Prompt]:
    """By their ids alone. Given the study too, SQLite would go through all of its prompts."""
    return Prompt.objects.filter(pk__in=ids)


def _shift_prompt_count(study: Study, step: int) -> None:
    """Queues are worked out from it, so it has to be right after every turn."""
    study.rounds.filter(kind=Round.Kind.MAIN).update(prompt_count=F("prompt_count") + step)
