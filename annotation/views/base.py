"""What the pages share, on top of Django's generic views."""

from functools import cached_property
from typing import Any, cast
from urllib.parse import urljoin

from django.contrib import messages
from django.contrib.auth.mixins import AccessMixin
from django.core.paginator import Page as PageOfRows
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.generic import TemplateView
from django.views.generic.edit import FormMixin
from rest_framework.serializers import Serializer

from analysis.errors import InputError
from annotation.access.hidden_ids import hides_ids_from
from annotation.access.roles import membership, require_active, require_coordinator, require_study_creator
from annotation.errors import Conflict
from annotation.models import Member, Round, User
from annotation.views.busy import noting_progress
from annotation.views.forms import InputForm

ROWS_A_PAGE = 50


def next_url(request: HttpRequest) -> str:
    """Where `?next=` leads, if that is on this site."""
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return wanted if is_ours else ""


class Page(TemplateView):
    def page_url(self) -> str:
        return self.request.get_full_path()

    def done(self, message: str, to: str = "", *args: Any) -> HttpResponse:
        """Redirect to the named URL, or back to this page, and say there what was done."""
        messages.success(self.request, message)
        return redirect(to or self.page_url(), *args)

    def paginate(self, items: Any) -> PageOfRows:
        return Paginator(items, ROWS_A_PAGE).get_page(self.request.GET.get("page"))


class PrivatePage(AccessMixin, Page):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def check_access(self) -> None:
        """Turns a request away before its form is read. Services check again, inside their transaction."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return self.handle_no_permission()
        self.check_access()
        with noting_progress(request):
            return super().dispatch(request, *args, **kwargs)


class CreatorPage(PrivatePage):
    def check_access(self) -> None:
        require_study_creator(self.user)


class StudyPage(PrivatePage):
    tab = ""

    @cached_property
    def member(self) -> Member:
        return membership(self.user, self.kwargs["slug"])

    @cached_property
    def hides_ids(self) -> bool:
        return hides_ids_from(self.member)

    @cached_property
    def rounds(self) -> list[Round]:
        """Those worth a tab: calibration rounds in order, then the main round."""
        study = self.member.study
        rounds = study.rounds_in_order
        return rounds[-1:] if study.is_read_only else rounds

    def check_access(self) -> None:
        require_active(self.member)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        study = self.member.study
        return super().get_context_data(**kwargs) | {
            "member": self.member,
            "study": study,
            "hides_ids": self.hides_ids,
            "calibration": study.latest_calibration and study.latest_calibration.slug,
        }


class CoordinatorPage(StudyPage):
    def check_access(self) -> None:
        require_coordinator(self.member)


class FormPage(FormMixin, Page):
    """Django's FormView for a serializer. What `form_valid` refuses comes back on the form, as typed."""

    input_class: type[Serializer]
    form_name = "form"

    def get_form(self, form_class: Any = None) -> InputForm:
        return InputForm(self.input_class, **self.get_form_kwargs())

    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        form = self.get_form()
        try:
            if form.is_valid():
                return self.form_valid(form)
        except InputError as error:
            return self.form_invalid(form, str(error))
        except Conflict as error:
            if error.code == "stale":
                return self.form_stale(form, str(error))
            return self.form_invalid(form, str(error), error.status)
        return self.form_invalid(form, "\n".join(map(str, form.non_field_errors())))

    def form_stale(self, form: InputForm, problem: str) -> HttpResponse:
        """Someone else saved first. The page's own form starts from what they stored."""
        form.catch_up(self.get_context_data()[self.form_name].stored)
        advice = "Nothing was saved, and what you typed is still below. Save again to put it in place."
        return self.form_invalid(form, f"{problem}\n{advice}", Conflict.status)

    def form_invalid(self, form: InputForm, problem: str = "", status: int = 400) -> HttpResponse:
        problems = problem.splitlines() or ["Nothing was changed. Please correct the fields marked below."]
        context = self.get_context_data() | {self.form_name: form, "problems": problems}
        return self.render_to_response(context, status=status)


class Action(Page):
    """What a button or a second form posts to. Its address is one step below its page's."""

    def page_url(self) -> str:
        path, mark, query = self.request.get_full_path().partition("?")
        return urljoin(path, "..") + mark + query

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """People come here from their history, or after signing in again."""
        return redirect(self.page_url())


class FormAction(Action, FormPage):
    """List it before the page that holds the form, and set `form_name` to the form's name there."""
