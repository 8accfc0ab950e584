from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analysis.errors import InputError
from annotation.access.roles import require_coordinator, require_study_creator
from annotation.errors import Conflict, NotFound
from annotation.inputs.uploads import RatingFiles, Seen
from annotation.models import Round, Upload
from annotation.services import uploads
from annotation.views.base import Action, CreatorPage, FormAction, FormPage, Page, StudyPage
from annotation.views.forms import InputForm
from annotation.views.uploads.form import SHOWN_COLUMNS, MappingForm


class NewUpload(FormPage, CreatorPage):
    template_name = "uploads/files.html"
    input_class = RatingFiles

    def form_valid(self, form: InputForm) -> HttpResponse:
        return redirect("upload", uploads.keep_upload(self.user, **form.cleaned_data).pk)


class MappingPage(Page):
    """Shows an upload's files as its choices read them. Its actions are `change/` and `confirm/`."""

    upload: Upload

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        self.upload.refresh_from_db()
        return super().get_context_data(**kwargs) | {
            "upload": self.upload,
            "mapping": MappingForm(self.upload),
            "file_names": self.upload.files.filter(part=0).values_list("name", flat=True),
            "shown_columns": SHOWN_COLUMNS,
            "here": self.page_url().partition("?")[0],
        }


class ChangeMapping(FormAction):
    input_class = Seen
    upload: Upload

    def form_valid(self, form: InputForm) -> HttpResponse:
        uploads.require_unchanged(self.upload, **form.cleaned_data)
        mapping = MappingForm(self.upload, self.request.POST)
        if not mapping.is_valid():
            raise InputError(*(f"{field.label}: {error}" for field in mapping for error in field.errors))
        uploads.save_choices(self.upload, *mapping.chosen(), **form.cleaned_data)
        return redirect(self.page_url())


class Unconfirmed(MappingPage, CreatorPage):
    template_name = "uploads/new.html"

    def check_access(self) -> None:
        super().check_access()
        upload = self.user.uploads.filter(pk=self.kwargs["upload"], study=None).first()
        if upload is None:
            raise NotFound("This upload has become a study, or was discarded. One is kept for a day.")
        self.upload = upload


class ChangeUnconfirmed(ChangeMapping, Unconfirmed):
    pass


class Confirm(FormAction, Unconfirmed):
    input_class = Seen

    def form_valid(self, form: InputForm) -> HttpResponse:
        coordinator = uploads.confirm_upload(self.user, self.upload, **form.cleaned_data)
        return redirect("dashboard", coordinator.study.slug, Round.MAIN)


class Discard(Action, Unconfirmed):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        uploads.discard_upload(self.upload)
        return redirect("new-scores")


class Kept(MappingPage, StudyPage):
    template_name = "uploads/kept.html"
    tab = "upload"

    def check_access(self) -> None:
        require_coordinator(self.member)
        require_study_creator(self.user)
        upload = Upload.objects.filter(study=self.member.study).first()
        if upload is None:
            raise NotFound("This study was not made of uploaded ratings.")
        if not upload.files.exists():
            raise Conflict("The uploaded files were deleted when someone was erased from this study.")
        self.upload = upload


class ChangeKept(ChangeMapping, Kept):
    pass


class Correct(FormAction, Kept):
    input_class = Seen

    def form_valid(self, form: InputForm) -> HttpResponse:
        uploads.correct_reading(self.member, self.upload, **form.cleaned_data)
        return self.done("The files were read again.", "dashboard", self.kwargs["slug"], Round.MAIN)
