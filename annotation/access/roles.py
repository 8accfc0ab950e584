from uuid import UUID

from django.db.models import QuerySet

from annotation.errors import Forbidden, NotFound, StudyIsChanging
from annotation.models import AuditEntry, Member, Seat, Study, User


def memberships(user: User) -> list[Member]:
    shown = user.memberships.exclude(study__slug__startswith=Study.HIDDEN)
    active = shown.filter(status=Member.Status.ACTIVE)
    return list(
        active.select_related("study").prefetch_related("study__rounds").order_by("-study__created_at")
    )


def membership(user: User, slug: str) -> Member:
    """An outsider cannot tell a study that is closed to them from one that does not exist."""
    try:
        member = user.memberships.select_related("study").get(study__slug=slug)
    except Member.DoesNotExist:
        raise NotFound("There is no such study, or you are not a member of it.") from None
    require_active(member)
    return member


def seat_in(member: Member, round_slug: str) -> Seat:
    try:
        seat = member.seats.select_related("round").get(round__slug=round_slug)
    except Seat.DoesNotExist:
        raise NotFound("This study has no such round.") from None
    seat.round.study = member.study
    return seat


def present_seat(member: Member) -> Seat:
    return seat_in(member, member.study.present_round.slug)


def colleagues(actor: Member) -> QuerySet[Member]:
    """The people, with their accounts, and so their names and addresses."""
    require_coordinator(actor)
    people = actor.study.members.filter(kind=Member.Kind.PERSON)
    return people.exclude(status=Member.Status.ERASED).select_related("user").order_by("pk")


def colleague(actor: Member, uid: UUID) -> Member:
    if member := colleagues(actor).filter(uid=uid).first():
        return member
    raise NotFound("This study has no such member.")


def audit_log(actor: Member) -> QuerySet[AuditEntry]:
    require_coordinator(actor)
    return actor.study.audit_entries.select_related("actor", "subject")


def require_active(member: Member) -> None:
    if not member.is_active:
        raise Forbidden("You have been withdrawn from this study.", code="withdrawn")


def require_no_change_under_way(study: Study) -> None:
    """While a large change is being made, people go on scoring, but nobody may see or build on half of it."""
    if study.change_under_way:
        raise StudyIsChanging("A large change to this study is still being made. Try again in a minute.")


def require_owner(user: User) -> None:
    if not user.is_owner:
        raise Forbidden("Only an owner of this server can do that.")


def require_study_creator(user: User) -> None:
    if not user.creates_studies:
        raise Forbidden("To create studies, ask an owner of this server to add you as a colleague.")


def require_coordinator(member: Member) -> None:
    if not member.is_coordinator:
        raise Forbidden("Only a coordinator of this study can do that.")


def require_staff(member: Member) -> None:
    if not member.is_staff:
        raise Forbidden("That is for this study's coordinators and researchers.")


def require_annotator(member: Member) -> None:
    if not member.annotates:
        raise Forbidden("You are not an annotator in this study.")


def has_own_account(member: Member) -> bool:
    """True if their account opens more than this study, so that its coordinators may hold no key to it."""
    user = member.user
    return user is not None and (user.creates_studies or user.memberships.exclude(pk=member.pk).exists())
