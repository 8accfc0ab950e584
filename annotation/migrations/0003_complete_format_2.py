"""Completes format 2: files in parts, changes that take many transactions, and excluded annotators."""

import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0002_format_2"),
    ]

    operations = [
        migrations.AddField(
            model_name="member",
            name="is_excluded",
            field=models.BooleanField(db_default=False, default=False, help_text="From the main results."),
        ),
        migrations.AddField(
            model_name="report",
            name="shown_run",
            field=models.UUIDField(
                default=uuid.UUID("00000000-0000-0000-0000-000000000000"),
                help_text="The one whose files are its result.",
            ),
        ),
        migrations.AddField(
            model_name="reportfile",
            name="part",
            field=models.PositiveIntegerField(
                db_default=0, help_text="0 begins a file. The rest follow by id."
            ),
        ),
        migrations.AddField(
            model_name="reportfile",
            name="run",
            field=models.UUIDField(
                default=uuid.UUID("00000000-0000-0000-0000-000000000000"), help_text="The one that made it."
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="change_under_way",
            field=models.JSONField(help_text="One that takes many transactions.", null=True),
        ),
        migrations.AddField(
            model_name="uploadedfile",
            name="part",
            field=models.PositiveIntegerField(
                db_default=0, help_text="0 begins a file. The rest follow by id."
            ),
        ),
        migrations.AlterField(
            model_name="report",
            name="status",
            field=models.CharField(
                choices=[
                    ("uploading", "Uploading"),
                    ("queued", "Queued"),
                    ("running", "Running"),
                    ("done", "Done"),
                    ("failed", "Failed"),
                    ("cancelled", "Cancelled"),
                    ("removed", "Removed"),
                ],
                db_index=True,
                default="queued",
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="prompt",
            index=models.Index(fields=["study", "source_id"], name="source_ids"),
        ),
        migrations.AddIndex(
            model_name="prompt",
            index=models.Index(condition=models.Q(("sampling", "sample")), fields=["study"], name="sample"),
        ),
    ]
