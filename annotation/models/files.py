from django.db import models

from analysis.limits import MEGABYTE


class FilePart(models.Model):
    """A large file takes several rows, so that it can be written and deleted in short transactions."""

    BYTES = MEGABYTE
    AT_ONCE = 4

    name = models.TextField()
    part = models.PositiveIntegerField(db_default=0, help_text="0 begins a file. The rest follow by id.")
    content = models.BinaryField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name
