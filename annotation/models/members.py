import uuid

from django.db import models
from django.utils import timezone

from analysis.limits import NAME_LENGTH
from annotation.models.accounts import User
from annotation.models.rounds import Round
from annotation.models.studies import Study


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    RESEARCHER = "researcher"
    COORDINATOR = "coordinator"


class Member(models.Model):
    class Kind(models.TextChoices):
        PERSON = "person"
        MODEL = "model"  # has no account, no annotator number and no ratings: see `model_members`

    class Status(models.TextChoices):
        ACTIVE = "active"
        WITHDRAWN = "withdrawn"
        ERASED = "erased"

    uid = models.UUIDField(default=uuid.uuid4, unique=True)
    study = models.ForeignKey(Study, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="memberships")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.PERSON, db_default=Kind.PERSON)
    role = models.CharField(max_length=20, choices=Role)
    pseudonym = models.CharField(max_length=NAME_LENGTH)
    status = models.CharField(max_length=20, choices=Status, default=Status.ACTIVE)
    annotator_number = models.PositiveIntegerField(
        null=True, help_text="Place among those who annotate; empty for others."
    )
    is_participant = models.BooleanField(default=False, db_default=False, help_text="Joined by enrolment.")
    is_excluded = models.BooleanField(default=False, db_default=False, help_text="From the main results.")
    is_calibrated = models.BooleanField(default=False, help_text="Has finished the latest calibration round.")
    guidelines_read = models.PositiveIntegerField(
        default=0, help_text="The last version that they confirmed."
    )
    consented_at = models.DateTimeField(null=True)
    closing_comments = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "pseudonym"], name="one_member_a_pseudonym"),
            models.UniqueConstraint(fields=["user", "study"], name="one_membership_a_study"),
        ]

    def __str__(self) -> str:
        return f"{self.pseudonym} (model)" if self.is_model else self.pseudonym

    @property
    def is_model(self) -> bool:
        return self.kind == self.Kind.MODEL

    @property
    def annotates(self) -> bool:
        return self.annotator_number is not None

    @property
    def is_active(self) -> bool:
        return self.status == self.Status.ACTIVE

    @property
    def is_coordinator(self) -> bool:
        return self.role == Role.COORDINATOR

    @property
    def is_staff(self) -> bool:
        return self.role != Role.ANNOTATOR

    @property
    def assigned(self) -> int:
        """Screens, in all rounds together."""
        return self.seats.aggregate(total=models.Sum("assigned", default=0))["total"]

    @property
    def has_scored(self) -> bool:
        return self.seats.filter(revisions__gt=0).exists()

    @property
    def owes_consent(self) -> bool:
        return bool(self.study.consent_text) and self.annotates and self.consented_at is None


class Seat(models.Model):
    """A member's place in one round. Saves keep its tallies, so that no progress page reads the ratings."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="seats")
    member = models.ForeignKey(Member, models.CASCADE, related_name="seats", db_index=False)
    is_locked = models.BooleanField(default=False, help_text="Set for good on sight of others' scores.")
    assigned = models.PositiveIntegerField(default=0)
    rated = models.PositiveIntegerField(default=0, help_text="Not retired prompts, nor screens sent back.")
    revisions = models.PositiveIntegerField(default=0)
    timed = models.PositiveIntegerField(default=0, help_text="Ratings that came with an active time.")
    seconds = models.FloatField(default=0)
    hurried = models.PositiveIntegerField(default=0)
    repeated = models.PositiveIntegerField(default=0, help_text="Ratings equal to the one before.")
    last_scores = models.JSONField(default=dict)
    guideline_versions = models.JSONField(default=list, help_text="Each version that they scored by.")
    first_saved_at = models.DateTimeField(null=True)
    last_saved_at = models.DateTimeField(null=True)
    seen_at = models.DateTimeField(null=True, help_text="When they last asked for work, or first could have.")
    found_no_more = models.BooleanField(
        default=False,
        db_default=False,
        help_text="They asked for more of their share in vain.",
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "round"], name="one_seat_a_round")]

    def __str__(self) -> str:
        return f"{self.member} in {self.round}"

    @property
    def is_complete(self) -> bool:
        return self.rated >= self.assigned > 0

    @property
    def is_shared_out(self) -> bool:
        """Whether its queue is handed out as it is asked for. A participant's is, in any study."""
        return self.round.is_shared_out or self.member.is_participant


class AuditEntry(models.Model):
    """People appear only as `actor` and `subject`, never in the text, so erasing one leaves no trace here."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="audit_entries")
    actor = models.ForeignKey(Member, models.CASCADE, related_name="+")
    act = models.TextField()
    subject = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.act
