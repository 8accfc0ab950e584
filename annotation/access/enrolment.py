"""The ways into an enrolment: its address, a participant's private link, and the coordinator's view of it."""

from uuid import UUID

from django.utils.crypto import constant_time_compare, salted_hmac

from annotation.access.blinding import require_unblinded
from annotation.access.roles import require_active, require_coordinator
from annotation.errors import Forbidden, NotFound
from annotation.models import Enrolment, Member, Participant

UID_LENGTH = 32


def find_enrolment(key: str) -> Enrolment:
    if enrolment := Enrolment.objects.filter(key=key).select_related("study").first():
        return enrolment
    raise NotFound("There is no study at this address. Check that all of it was copied.")


def require_recruiter(member: Member) -> None:
    require_coordinator(member)
    require_unblinded(member, "the enrolment, with its answers and its links, stays hidden")


def own_enrolment(member: Member) -> Enrolment:
    require_recruiter(member)
    if enrolment := Enrolment.objects.filter(study=member.study).first():
        enrolment.study = member.study
        return enrolment
    raise NotFound("This study has no open enrolment.")


def as_participant(member: Member) -> Participant:
    if not member.is_participant:
        raise Forbidden("That is for people who joined this study by its open address.")
    return member.participant


def resume_secret(member: Member) -> str:
    """Derived rather than stored, so that it can be shown again. Revoking the account's access changes it."""
    assert member.user is not None
    signature = salted_hmac("resume", f"{member.uid} {member.user.password}", algorithm="sha256")
    return member.uid.hex + signature.hexdigest()[:UID_LENGTH]


def find_resumer(secret: str) -> Member:
    try:
        participants = Member.objects.filter(is_participant=True, user__isnull=False)
        member = participants.select_related("user", "study").get(uid=UUID(secret[:UID_LENGTH]))
    except ValueError, Member.DoesNotExist:
        member = None
    if member is None or not constant_time_compare(secret, resume_secret(member)):
        raise NotFound("This link is not complete, or has been replaced. Ask the researchers for a new one.")
    require_active(member)
    return member
