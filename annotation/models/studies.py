import hashlib
from typing import TYPE_CHECKING

from django.db import models
from django.utils import timezone

from analysis.limits import NAME_LENGTH

if TYPE_CHECKING:
    from annotation.models.rounds import Round


class Phase(models.TextChoices):
    CALIBRATION = "calibration"
    REVIEW = "review"
    MAIN = "main", "Main round"
    CLOSED = "closed"


class Origin(models.TextChoices):
    SCORED_HERE = "scored_here"
    IMPORTED = "imported"
    DEMO = "demo"


class Study(models.Model):
    HIDDEN = "~"  # begins the slug of one that is being built or deleted

    slug = models.SlugField(max_length=60, unique=True)
    title = models.CharField(max_length=NAME_LENGTH)
    origin = models.CharField(max_length=20, choices=Origin, default=Origin.SCORED_HERE)
    credit = models.TextField(blank=True)
    prompt_fields = models.JSONField(
        default=list,
        help_text="What annotators see of a prompt, in order: each a `column` and its `heading`.",
    )
    attribute_names = models.JSONField(default=list, help_text="The prompts' other columns, in order.")
    hides_ids = models.BooleanField(default=False, help_text="An id such as doc7-gpt4 gives the answer away.")
    is_markdown = models.BooleanField(default=False)
    is_side_by_side = models.BooleanField(default=False, help_text="The last two fields are compared.")
    is_shuffled = models.BooleanField(default=False)
    annotators_per_prompt = models.PositiveIntegerField(
        null=True, help_text="Empty: everyone scores everything."
    )
    overlap_percent = models.PositiveSmallIntegerField(
        default=100, db_default=100, help_text="The prompts that get that many. The others get one."
    )
    quota = models.PositiveIntegerField(null=True, help_text="The most prompts that one person is handed.")
    hold_hours = models.PositiveIntegerField(
        default=72, db_default=72, help_text="After so long away, a person's work can go to others."
    )
    instructions = models.TextField(blank=True, help_text="The Markdown that opens the guidelines.")
    consent_text = models.TextField(blank=True)
    states_before_archiving = models.JSONField(
        default=dict, help_text="By round. Empty unless it is archived."
    )
    guidelines_version = models.PositiveIntegerField(default=0, help_text="The one in force.")
    desk_version = models.PositiveIntegerField(default=0, help_text="Counts the changes that a desk shows.")
    edition = models.PositiveIntegerField(default=0, help_text="Counts the changes that are not scores.")
    change_under_way = models.JSONField(null=True, help_text="One that takes many transactions.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.title

    @property
    def rounds_in_order(self) -> list[Round]:
        """The calibration rounds, oldest first, and then the main round. They are read once."""
        models.prefetch_related_objects([self], "rounds")
        return sorted(self.rounds.all(), key=lambda round: (round.is_main, round.pk))

    @property
    def calibrations(self) -> list[Round]:
        return self.rounds_in_order[:-1]

    @property
    def main_round(self) -> Round:
        return self.rounds_in_order[-1]

    @property
    def latest_calibration(self) -> Round | None:
        calibrations = self.calibrations
        return calibrations[-1] if calibrations else None

    @property
    def present_round(self) -> Round:
        """The round that is being scored or reviewed, or was scored last."""
        main = self.main_round
        return self.calibrations[-1] if main.state == main.State.WAITING else main

    @property
    def phase(self) -> Phase:
        round = self.present_round
        if round.is_main:
            return Phase.MAIN if round.is_open else Phase.CLOSED
        return Phase.CALIBRATION if round.is_open else Phase.REVIEW

    def get_phase_display(self) -> str:
        return self.phase.label

    @property
    def columns(self) -> list[str]:
        return [field["column"] for field in self.prompt_fields]

    @property
    def consent_digest(self) -> str:
        return hashlib.sha256(self.consent_text.encode()).hexdigest()

    @property
    def is_archived(self) -> bool:
        return bool(self.states_before_archiving)

    @property
    def has_cycic3_texts(self) -> bool:
        """They carry no licence."""
        return "CycIC3" in self.credit

    @property
    def is_simulated(self) -> bool:
        return self.origin == Origin.DEMO

    @property
    def is_read_only(self) -> bool:
        return self.origin == Origin.IMPORTED


class Guidelines(models.Model):
    """The guidelines page as it read at one version. A version never changes."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField(help_text="Markdown, with a second-level heading for each category.")
    summary = models.TextField(blank=True, help_text="What changed, and why.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["version"]
        get_latest_by = "version"
        constraints = [models.UniqueConstraint(fields=["study", "version"], name="one_text_a_version")]

    def __str__(self) -> str:
        return f"Guidelines, version {self.version}"


class Amendment(models.Model):
    """A change to prompts or categories after scoring began, as the methods paragraph states it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="amendments")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text
