import uuid

from django.db import models
from django.utils import timezone

from annotation.models.files import FilePart
from annotation.models.rounds import Round

NO_RUN = uuid.UUID(int=0)


class Report(models.Model):
    """A report and the state of its job. A live one is replaced as scores arrive; any other never changes."""

    class Kind(models.TextChoices):
        AGREEMENT = "agreement", "Agreement report"
        COMPARISON = "comparison"
        PLAN = "plan", "Study plan"
        CLASSIFIER = "classifier", "Benchmark tagging"
        REASONERS = "reasoners", "Reasoner comparison"

    class Status(models.TextChoices):
        UPLOADING = "uploading"  # and so not shown yet
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"
        REMOVED = "removed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    round = models.ForeignKey(Round, models.CASCADE, related_name="reports")
    baseline = models.ForeignKey(
        Round, models.CASCADE, null=True, related_name="+", help_text="Compared with."
    )
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.AGREEMENT)
    is_live = models.BooleanField(default=False)
    parameters = models.JSONField(default=dict)
    status = models.CharField(max_length=20, choices=Status, default=Status.QUEUED, db_index=True)
    detail = models.TextField(blank=True, help_text="The step that is running, or why the job failed.")
    run = models.UUIDField(null=True, help_text="Only the run named here may store a result.")
    shown_run = models.UUIDField(default=NO_RUN, help_text="The one whose files are its result.")
    attempts = models.PositiveSmallIntegerField(default=0)
    data_version = models.CharField(max_length=50, blank=True)
    score_count = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    touched_at = models.DateTimeField(default=timezone.now, help_text="When it was last sent or worked on.")
    read_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["round"], condition=models.Q(is_live=True), name="one_live_report"
            )
        ]

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def is_from_scores(self) -> bool:
        """A plan may rest on an assumed alpha instead."""
        return not (self.kind == self.Kind.PLAN and "alpha" in self.parameters)

    @property
    def is_pending(self) -> bool:
        return self.status in (self.Status.QUEUED, self.Status.RUNNING)


class ReportFile(FilePart):
    DASHBOARD = "dashboard.html"

    report = models.ForeignKey(Report, models.CASCADE, related_name="files")
    input_field = models.CharField(max_length=20, blank=True, help_text="Set on uploads that the job reads.")
    run = models.UUIDField(default=NO_RUN, help_text="The one that made it.")


class WorkerPulse(models.Model):
    """One row: when any worker last showed life."""

    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.seen_at)
