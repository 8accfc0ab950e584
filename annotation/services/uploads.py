"""Ratings files on their way to a read-only study, and the correction of how they were read."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from analysis.data.study import StudyData
from analysis.errors import InputError
from analysis.reading.options import ReadOptions
from analysis.reading.ratings.tables import rating_files
from analysis.reading.source import Source
from analysis.reading.table import listed
from annotation.access.roles import require_study_creator
from annotation.db.files import store_files
from annotation.db.transactions import writing
from annotation.db.turns import delete_in_turns
from annotation.errors import Conflict
from annotation.models import (
    AuditEntry,
    FinalLabel,
    Member,
    Report,
    Role,
    Seat,
    Study,
    Upload,
    UploadedFile,
    User,
)
from annotation.queries.uploads import Files, kept_files, read_upload, with_companions
from annotation.services.changes import changing_as_coordinator, log_change
from annotation.services.hidden_studies import delete_hidden, hide
from annotation.services.importing import importing_study
from annotation.services.studies import publish

KEPT_UNCONFIRMED = timedelta(days=1)
_CHANGED_ELSEWHERE = "These choices were changed in another tab, or by someone else. Here they are now."


def keep_upload(owner: User, title: str, files: Files) -> Upload:
    """Refuses what no mapping could mend, such as a damaged file."""
    require_study_creator(owner)
    if not rating_files(files.scores, ReadOptions())[0]:
        raise InputError("Choose at least one file of ratings.")
    files.read_companions()
    upload = _store(title, files)
    upload.owner = owner
    with writing():
        upload.save(update_fields=["owner"])
    return upload


def _title(files: Files) -> str:
    return files.scores[0].stem[:100] or "Ratings"


def _store(title: str, files: Files) -> Upload:
    """It is nobody's yet."""
    with writing():
        upload = Upload.objects.create(title=title or _title(files))
    by_kind: dict[str, Sequence[Source]] = {
        UploadedFile.Holds.SCORES: files.scores,
        UploadedFile.Holds.PROMPTS: files.prompts,
        UploadedFile.Holds.GROUPS: [files.groups] if files.groups else [],
    }
    for holds, sources in by_kind.items():
        store_files(sources, partial(upload.files.create, holds=holds))
    return upload


def import_files(
    owner: User, title: str, files: Files, options: ReadOptions, attributes: Sequence[str]
) -> Member:
    """In one step, for a program. It raises a `Question` where a page would propose."""
    require_study_creator(owner)
    data = _to_import(read_upload(files, options).confirmed(), files, attributes)
    with importing_study(owner, data, title or _title(files)) as coordinator:
        upload = _store(title, files)
        with writing():
            upload.choices, upload.attributes = options.given(), list(attributes)
            upload.save()
            _attach(upload, coordinator.study, data)
        publish(coordinator.study)
    return coordinator


def save_choices(upload: Upload, options: ReadOptions, attributes: Sequence[str], based_on: int) -> None:
    with writing():
        changes = {"choices": options.given(), "attributes": list(attributes), "revision": F("revision") + 1}
        if not _as_seen(upload, based_on).update(**changes):
            raise Conflict(_CHANGED_ELSEWHERE)


def require_unchanged(upload: Upload, based_on: int) -> None:
    if not _as_seen(upload, based_on).exists():
        raise Conflict(_CHANGED_ELSEWHERE)


def _as_seen(upload: Upload, revision: int) -> QuerySet[Upload]:
    return Upload.objects.filter(pk=upload.pk, revision=revision)


def confirm_upload(owner: User, upload: Upload, based_on: int) -> Member:
    """Makes the study of what the page showed, the proposals in it included."""
    data = _as_shown(upload, based_on)
    with importing_study(owner, data, upload.title) as coordinator:
        with writing():
            _claim(upload, based_on)
            _attach(upload, coordinator.study, data)
        publish(coordinator.study)
    return coordinator


def correct_reading(actor: Member, upload: Upload, based_on: int) -> None:
    """Reads the files again. The study keeps its address, its people, its audit log and its kept reports."""
    assert actor.user is not None
    data = _as_shown(upload, based_on)
    with (
        importing_study(actor.user, data, actor.study.title) as builder,
        changing_as_coordinator(actor) as actor,
    ):
        old, new = actor.study, builder.study
        _claim(upload, based_on)
        _require_nothing_is_lost(old)
        _hand_over(old, new, builder)
        _attach(upload, new, data)
        actor.refresh_from_db()
        log_change(actor, "corrected how the uploaded files are read")
    delete_hidden(old)


def _require_nothing_is_lost(study: Study) -> None:
    """Decisions and models' own answers are about prompts and scales that a new reading replaces."""
    if study.is_archived:
        raise Conflict("This study is archived. Bring it back first, under Settings.")
    if study.members.filter(is_excluded=True).exists():
        raise Conflict(
            "An annotator is excluded, which a new reading would forget. Put their scores back first."
        )
    # The audit log names every model that did not come with the files.
    models = study.audit_entries.filter(subject__kind=Member.Kind.MODEL, subject__status=Member.Status.ACTIVE)
    if FinalLabel.objects.filter(prompt__study=study).exists() or models.exists():
        raise Conflict(
            "This study has final labels or models' answers of its own, which a new reading would lose."
            " Upload the files as a new study instead."
        )


def _hand_over(old: Study, new: Study, builder: Member) -> None:
    staff = old.members.filter(~Q(role=Role.ANNOTATOR) | Q(user__isnull=False))
    builder.delete()
    if clash := new.members.filter(pseudonym__in=staff.values("pseudonym")).first():
        raise InputError(f"An annotator is called {clash.pseudonym!r}, as is someone who runs this study.")
    old.audit_entries.exclude(subject=None).exclude(subject__in=staff).update(subject=None)
    AuditEntry.objects.filter(study=old).update(study=new)
    Seat.objects.filter(member__in=staff, round=old.main_round).update(round=new.main_round)
    staff.update(study=new)
    Report.objects.filter(round=old.main_round, is_live=False).update(round=new.main_round)
    Report.objects.filter(baseline=old.main_round).update(baseline=new.main_round)
    hide(old)
    Study.objects.filter(pk=new.pk).update(slug=old.slug, title=old.title, created_at=old.created_at)


def _as_shown(upload: Upload, based_on: int) -> StudyData:
    require_unchanged(upload, based_on)
    files = kept_files(upload)
    reading = read_upload(files, ReadOptions.from_given(upload.choices))
    if reading.study is None:
        raise InputError("The files cannot be read this way yet. Settle what is listed below.")
    return _to_import(
        reading.study, files, [name for name in upload.attributes if name in reading.study.attributes]
    )


def _to_import(data: StudyData, files: Files, attributes: Sequence[str]) -> StudyData:
    """A spare column may be one person's remarks, so it is kept only on request."""
    if unfit := [name for name in attributes if name not in data.attributes]:
        raise InputError(
            f"{listed(unfit)} cannot be kept: it is no spare column with one value for each prompt."
        )
    return with_companions(
        replace(data, attributes={name: data.attributes[name] for name in attributes}), files
    )


def _claim(upload: Upload, based_on: int) -> None:
    """Of two clicks on one page, or a click and an erasure, only the first goes through."""
    if not _as_seen(upload, based_on).update(revision=F("revision") + 1):
        raise Conflict(_CHANGED_ELSEWHERE)


def _attach(upload: Upload, study: Study, data: StudyData) -> None:
    Upload.objects.filter(pk=upload.pk).update(
        study=study, owner=None, notes=list(data.reading_notes), is_anonymous=data.ratings.is_anonymous
    )


def discard_upload(upload: Upload) -> None:
    unconfirmed = Upload.objects.filter(pk=upload.pk, study=None)
    with writing():
        unconfirmed.update(owner=None, revision=F("revision") + 1)
    delete_in_turns(unconfirmed)


def disown_files(study: Study) -> None:
    """The files, and whatever was copied from their headers and cells, are left for `delete_unwanted`.

    Call it inside a transaction.
    """
    if upload := Upload.objects.filter(study=study).first():
        Upload.objects.filter(pk=upload.pk).update(
            study=None, revision=F("revision") + 1, created_at=timezone.now() - KEPT_UNCONFIRMED
        )
        Upload.objects.create(study=study, title=upload.title, is_anonymous=upload.is_anonymous)


def delete_unwanted() -> None:
    for upload in Upload.objects.filter(study=None, created_at__lte=timezone.now() - KEPT_UNCONFIRMED):
        discard_upload(upload)
