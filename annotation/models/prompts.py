import re

from django.db import models
from django.utils import timezone

from annotation.models.studies import Study

OPAQUE_PREFIX = "prompt-"


class Prompt(models.Model):
    class Sampling(models.TextChoices):
        REST = "rest", "Left to models"  # and so retired from people's work
        SAMPLE = "sample", "Drawn at random from the rest"

    study = models.ForeignKey(Study, models.CASCADE, related_name="prompts", db_index=False)
    position = models.PositiveIntegerField(help_text="From 0, without gaps. A retired prompt keeps its own.")
    source_id = models.TextField()
    fields = models.JSONField(default=dict, help_text="The texts that annotators see, by column.")
    attributes = models.JSONField(default=dict, help_text="The other columns, which they never see.")
    group = models.TextField(blank=True, db_default="")
    version = models.PositiveIntegerField(db_default=1)
    meaning_version = models.PositiveIntegerField(
        db_default=1, help_text="Scores given to a version before this one no longer count."
    )
    is_retired = models.BooleanField(db_default=False)
    sampling = models.CharField(max_length=20, choices=Sampling, blank=True, db_default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "position"], name="one_prompt_a_position")]
        indexes = [
            models.Index(fields=["study", "source_id"], name="source_ids"),
            models.Index(fields=["study"], condition=models.Q(is_retired=True), name="retired"),
            models.Index(fields=["study"], condition=models.Q(sampling="sample"), name="sample"),
        ]

    def __str__(self) -> str:
        return self.source_id

    @property
    def text(self) -> str:
        return joined_text(self.fields, self.study.columns)

    @property
    def is_check(self) -> bool:
        return hasattr(self, "settled") and self.settled.purpose == self.settled.Purpose.CHECK

    @property
    def mention(self) -> str:
        """How the audit log and the amendments name it."""
        return f"prompt “{self.source_id}”"

    @property
    def annotators_id(self) -> str:
        """The id by which annotators know it."""
        return opaque_id(self.pk) if self.study.hides_ids else self.source_id


class PromptVersion(models.Model):
    """A wording that a prompt had before it was edited."""

    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="earlier_versions")
    version = models.PositiveIntegerField()
    fields = models.JSONField()
    replaced_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["version"]
        constraints = [models.UniqueConstraint(fields=["prompt", "version"], name="one_wording_a_version")]

    def __str__(self) -> str:
        return f"Version {self.version}"


def joined_text(fields: dict[str, str], columns: list[str]) -> str:
    return "\n\n".join(fields[column] for column in columns if fields.get(column))


def without_prompt_id(text: str) -> str:
    """Takes a prompt's `mention` out. An id may hold a quotation mark, so this runs to the last one."""
    return re.sub(r"prompt “.*”", "a prompt", text, flags=re.DOTALL)


def opaque_id(prompt_pk: int) -> str:
    return f"{OPAQUE_PREFIX}{prompt_pk}"
