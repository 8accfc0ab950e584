import uuid

from django.db import models
from django.utils import timezone

from analysis.limits import NAME_LENGTH
from annotation.models.accounts import User
from annotation.models.files import FilePart
from annotation.models.studies import Study


class Upload(models.Model):
    """Ratings files and their mapping. They are kept with the study, so that the mapping can be corrected.

    The files may hold anything about anyone. Researchers never see them, and an erasure deletes them.
    One with neither owner nor study is being stored or deleted.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="uploads")
    study = models.OneToOneField(Study, models.CASCADE, null=True, related_name="upload")
    title = models.CharField(max_length=NAME_LENGTH)
    choices = models.JSONField(default=dict, help_text="The reading options chosen so far.")
    attributes = models.JSONField(default=list, help_text="The columns to keep with the prompts.")
    revision = models.PositiveIntegerField(default=0, help_text="Counts the changes to those two.")
    notes = models.JSONField(default=list, help_text="How the study's present scores were read.")
    is_anonymous = models.BooleanField(default=False, help_text="Its annotators are only places in a list.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title


class UploadedFile(FilePart):
    class Holds(models.TextChoices):
        SCORES = "scores"
        PROMPTS = "prompts"
        GROUPS = "groups"

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    holds = models.CharField(max_length=20, choices=Holds)

    class Meta:
        ordering = ["id"]
