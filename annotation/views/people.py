from dataclasses import asdict
from functools import cached_property
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from annotation.access.blinding import is_blind
from annotation.access.roles import colleague, colleagues, has_own_account
from annotation.inputs.people import Confirmation, Delivery, Invitations, PersonDetails
from annotation.models import Member, Round, SignInLink
from annotation.queries.mentions import mentions
from annotation.services import erasure, members
from annotation.services.accounts import INVITATION_LIFE
from annotation.services.exclusion import set_excluded
from annotation.views import shown_once
from annotation.views.base import Action, CoordinatorPage, FormAction
from annotation.views.forms import InputForm


class PageWithLinks(CoordinatorPage):
    tab = "people"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {
            "sends_email": settings.SENDS_EMAIL,
            "is_blind": is_blind(self.member),
            "life": INVITATION_LIFE,
            **shown_once.take(self.request),
        }

    def hand_out(self, invitations: list[members.Invitation], send_email: bool) -> HttpResponse:
        rows = [
            {
                "pseudonym": each.member.pseudonym,
                "name": each.member.user and (each.member.user.name or each.member.user.email),
                "link": each.link,
                "was_emailed": each.emailed if send_email else None,
            }
            for each in invitations
        ]
        shown_once.keep_for(self.request, self.page_url(), invitations=rows)
        return redirect(self.page_url())


class People(PageWithLinks):
    template_name = "study/people.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        links = SignInLink.objects.filter(user=OuterRef("user"), expires_at__gt=timezone.now())
        return super().get_context_data(**kwargs) | {
            "page": self.paginate(colleagues(self.member).annotate(has_link=Exists(links))),
            "invite_form": InputForm(Invitations),
        }


class Invite(FormAction, People):
    input_class = Invitations
    form_name = "invite_form"

    def form_valid(self, form: InputForm) -> HttpResponse:
        invitations = members.invite(self.member, **form.cleaned_data)
        self.point_out_namesakes([each.member for each in invitations])
        return self.hand_out(invitations, form.cleaned_data["send_email"])

    def point_out_namesakes(self, invited: list[Member]) -> None:
        """Two people may share a name, but more often one person has been invited twice."""
        named = colleagues(self.member).exclude(user=None).exclude(user__name="")
        first: dict[str, Member] = {}
        for member in named:
            namesake = first.setdefault(members.details(member)["name"].casefold(), member)
            if namesake != member and member in invited:
                advice = f"If they are one person, erase {member}."
                messages.warning(self.request, f"{member} has the same name as {namesake}. {advice}")


class Person(PageWithLinks):
    template_name = "study/person.html"

    @cached_property
    def person(self) -> Member:
        return colleague(self.member, self.kwargs["uid"])

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {
            "person": self.person,
            "is_managed": self.person.user is not None and not has_own_account(self.person),
            "has_main_scores": self.person.seats.filter(
                round__kind=Round.Kind.MAIN, revisions__gt=0
            ).exists(),
            "mentions": mentions(self.member, self.person),
            "details_form": InputForm(PersonDetails, stored=members.details(self.person)),
            "link_form": InputForm(Delivery),
            "erase_form": InputForm(Confirmation),
        }


class EditPerson(FormAction, Person):
    input_class = PersonDetails
    form_name = "details_form"

    def form_valid(self, form: InputForm) -> HttpResponse:
        edited = members.edit_member(self.member, self.person, based_on=form.seen, **form.edited_data)
        return self.done(f"The details of {edited} are saved.")


class ReissueLink(FormAction, Person):
    input_class = Delivery
    form_name = "link_form"

    def form_valid(self, form: InputForm) -> HttpResponse:
        send_email = form.cleaned_data["send_email"]
        return self.hand_out([members.reissue_link(self.member, self.person, send_email)], send_email)


class RevokeAccess(Action, Person):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        members.revoke_access(self.member, self.person)
        return self.done(f"{self.person} is signed out everywhere, and needs a new link to come back.")


class Withdraw(Action, Person):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        members.withdraw(self.member, self.person)
        return self.done(f"{self.person} is withdrawn. Their scores stay.")


class Readmit(Action, Person):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        members.readmit(self.member, self.person)
        return self.done(f"{self.person} is back in the study.")


class Exclude(Action, Person):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        set_excluded(self.member, self.person, is_excluded=True)
        return self.done(f"The results now leave out the scores of {self.person}.")


class PutBack(Action, Person):
    def post(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        set_excluded(self.member, self.person, is_excluded=False)
        return self.done(f"The scores of {self.person} count again.")


class Erase(FormAction, Person):
    input_class = Confirmation
    form_name = "erase_form"

    def form_valid(self, form: InputForm) -> HttpResponse:
        found = mentions(self.member, self.person)
        erasure.erase_member(self.member, self.person, **form.cleaned_data)
        url = reverse("people", args=[self.member.study.slug])
        shown_once.keep_for(self.request, url, mentions=[asdict(each) for each in found])
        return self.done("The person and their scores are erased.", url)
