from functools import cached_property, lru_cache
from itertools import groupby

from django.db import models

from analysis.data.scale import KINDS, Scale
from analysis.data.scale_text import parse_scale
from analysis.limits import NAME_LENGTH
from annotation.models.categories import Category
from annotation.models.prompts import Prompt
from annotation.models.studies import Study


class Round(models.Model):
    MAIN = "main"  # the main round's slug

    class Kind(models.TextChoices):
        CALIBRATION = "calibration"
        MAIN = "main"

    class State(models.TextChoices):
        WAITING = "waiting", "Not open yet"
        OPEN = "open"
        REVIEW = "review", "Under review"
        LATE_JOINERS = "late_joiners", "Open only to those who join late"
        CLOSED = "closed"

    study = models.ForeignKey(Study, models.CASCADE, related_name="rounds")
    slug = models.SlugField()
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.CALIBRATION)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    prompt_count = models.PositiveIntegerField(help_text="Without the retired ones.")
    block_count = models.PositiveSmallIntegerField(default=1, help_text="Screens for each prompt.")
    dealt = models.JSONField(default=dict, help_text="For each block, how many prompts have been dealt.")
    dealt_from = models.PositiveIntegerField(null=True, help_text="Its `prompt_count` when work was counted.")
    reviewed_at = models.DateTimeField(null=True, help_text="When its review opened.")
    meeting_notes = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "slug"], name="one_round_a_slug")]

    def __str__(self) -> str:
        return "Main round" if self.is_main else self.slug.replace("-", " ").capitalize()

    @property
    def is_main(self) -> bool:
        return self.kind == self.Kind.MAIN

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN

    @property
    def has_scores(self) -> bool:
        return self.seats.filter(revisions__gt=0).exists()

    @property
    def rating_count(self) -> int:
        """Those that count as done, from the seats' tallies."""
        return self.seats.aggregate(total=models.Sum("rated", default=0))["total"]

    @property
    def is_shared_out(self) -> bool:
        """Calibration never is, so that it covers every block that a person may later be handed."""
        return self.is_main and self.study.annotators_per_prompt is not None

    @property
    def prompts(self) -> models.QuerySet[Prompt]:
        """The main round has every prompt of the study that is not retired."""
        prompts = self.study.prompts.filter(is_retired=False).order_by("position")
        return prompts if self.is_main else prompts.filter(round_prompts__round=self)

    @cached_property
    def categories(self) -> list[RoundCategory]:
        return list(self.round_categories.select_related("category").order_by("position"))

    @property
    def blocks(self) -> list[list[RoundCategory]]:
        """The categories of each screen."""
        return [list(block) for _, block in groupby(self.categories, key=lambda each: each.block)]

    @property
    def shared_scale(self) -> Scale | None:
        """None where the categories' scales differ."""
        scales = {each.scale for each in self.categories}
        return scales.pop() if len(scales) == 1 else None

    @property
    def guideline_versions(self) -> list[int]:
        """Each version by which someone scored."""
        used = self.seats.values_list("guideline_versions", flat=True).distinct()
        return sorted({version for versions in used for version in versions})


class RoundCategory(models.Model):
    """How one round asks for a category, so that a later round can drop, add or rescale it."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="round_categories", db_index=False)
    category = models.ForeignKey(Category, models.CASCADE, related_name="round_categories")
    position = models.PositiveSmallIntegerField()
    block = models.PositiveSmallIntegerField(help_text="Its screen, from 0.")
    checklist = models.CharField(max_length=NAME_LENGTH, blank=True, help_text="The row that it is a box in.")
    scale_kind = models.CharField(max_length=20)
    scale_text = models.TextField(help_text="As people write it, such as 1-5 or poor<fair<good.")
    point_names = models.JSONField(default=list)
    allows_cannot_tell = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "round categories"
        constraints = [models.UniqueConstraint(fields=["round", "category"], name="asked_for_once")]

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        return self.category.key

    @property
    def name(self) -> str:
        return self.category.name

    @property
    def scale(self) -> Scale:
        return stored_scale(self.scale_kind, self.scale_text, tuple(self.point_names))

    @scale.setter
    def scale(self, scale: Scale) -> None:
        self.scale_kind, self.scale_text, self.point_names = scale.kind, str(scale), list(scale.names)


class RoundPrompt(models.Model):
    """A prompt of a calibration round."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="round_prompts", db_index=False)
    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="round_prompts")
    decision = models.TextField(blank=True, help_text="What the review meeting decided.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "prompt"], name="in_a_round_once")]

    def __str__(self) -> str:
        return f"Prompt {self.prompt} in {self.round}"


@lru_cache(maxsize=1024)
def stored_scale(kind: str, text: str, point_names: tuple[str, ...] = ()) -> Scale:
    return KINDS[kind](parse_scale(text).points, point_names)
