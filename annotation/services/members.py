import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analysis import limits
from analysis.errors import InputError
from annotation.access.blinding import has_seen_scores, require_unblinded
from annotation.access.roles import colleague, has_own_account
from annotation.db.transactions import writing
from annotation.errors import Conflict, Forbidden
from annotation.models import Member, Phase, Role, Study, User
from annotation.services import accounts
from annotation.services.changes import changing_as_coordinator, log_change
from annotation.services.edits import is_edit
from annotation.services.mail import send_invitations
from annotation.services.participation import enrol, release
from annotation.services.pseudonyms import free_pseudonyms, taken_pseudonyms
from annotation.services.workloads import next_annotator_number, update_workloads


@dataclass(frozen=True)
class Invitee:
    name: str = ""
    email: str = ""
    pseudonym: str = ""


@dataclass(frozen=True)
class Invitation:
    member: Member
    link: str
    emailed: bool


def _deliver(links: dict[Member, str], send_email: bool) -> list[Invitation]:
    emailed = send_invitations(links) if send_email else set()
    return [Invitation(member, link, member.pk in emailed) for member, link in links.items()]


def invite(
    actor: Member, people: Sequence[Invitee], role: str = Role.ANNOTATOR, send_email: bool = False
) -> list[Invitation]:
    users = [accounts.new_user(name=each.name, email=each.email) for each in people]
    with writing():
        # Accounts belong to no study, so its saves need not wait for them.
        secrets = accounts.draw_links(User.objects.bulk_create(users))
        members = _add_members(actor, people, users, role)
    return _deliver(dict(zip(members, map(accounts.link_url, secrets), strict=True)), send_email)


def _add_members(actor: Member, people: Sequence[Invitee], users: Sequence[User], role: str) -> list[Member]:
    with changing_as_coordinator(actor) as actor:
        require_unblinded(actor, "you cannot get anyone's sign-in link")
        study = actor.study
        if role == Role.ANNOTATOR and study.phase == Phase.CLOSED:
            raise Conflict("The study is closed, so it takes no more annotators.")
        _require_new_addresses(study, [person.email for person in people])
        taken = taken_pseudonyms(study)
        if study.members.count() + len(people) > limits.ANNOTATORS:
            raise InputError(f"A study has at most {limits.ANNOTATORS:,} members.")
        for pseudonym in filter(None, (person.pseudonym for person in people)):
            if pseudonym.casefold() in taken:
                raise InputError(f"The pseudonym {pseudonym!r} is taken.")
            taken.add(pseudonym.casefold())

        pseudonyms = free_pseudonyms(study, role, taken)
        numbers = itertools.count(next_annotator_number(study))
        members = Member.objects.bulk_create(
            Member(
                study=study,
                user=user,
                role=role,
                pseudonym=person.pseudonym or next(pseudonyms),
                annotator_number=next(numbers) if role == Role.ANNOTATOR else None,
            )
            for person, user in zip(people, users, strict=True)
        )
        log_change(actor, f"invited the {role}", *members)
        update_workloads(study)
    return members


def _require_new_addresses(study: Study, addresses: Sequence[str]) -> None:
    """A second invitation would make a second member, who holds up the review."""
    with_address = study.members.exclude(user=None).exclude(user__email="")
    known = {email.casefold(): name for email, name in with_address.values_list("user__email", "pseudonym")}
    repeated = [address for address in addresses if address.casefold() in known]
    if repeated:
        lines = [f"{each} is in this study already, as {known[each.casefold()]}." for each in repeated]
        advice = "Nothing was changed. To let a member in again, issue a new link for them."
        raise Conflict("\n".join([*lines, advice]), code="known_address")


def edit_member(
    actor: Member,
    member: Member,
    name: str | None = None,
    email: str | None = None,
    role: str | None = None,
    based_on: Mapping[str, str] = {},
) -> Member:
    with changing_as_coordinator(actor) as actor:
        # An address receives sign-in links, and a role opens scores.
        require_unblinded(actor, "you cannot change anyone's details")
        member = colleague(actor, member.uid)
        stored = details(member)
        if name is not None and is_edit(name, stored["name"], based_on.get("name"), "the name"):
            User.objects.filter(pk=_managed_account(member).pk).update(name=name)
            log_change(actor, "corrected the name of", member)
        if email is not None and is_edit(email, stored["email"], based_on.get("email"), "the address"):
            _change_address(member, email)
            log_change(actor, "corrected the e-mail address of", member)
        if role is not None and is_edit(role, stored["role"], based_on.get("role"), "the role"):
            require_removable(actor, member)
            _change_role(member, role)
            log_change(actor, f"gave the role of {role} to", member)
        return colleague(actor, member.uid)


def details(member: Member) -> dict[str, str]:
    name, email = (member.user.name, member.user.email) if member.user else ("", "")
    return {"name": name, "email": email, "role": member.role}


def _change_address(member: Member, email: str) -> None:
    user = _managed_account(member)
    if email.casefold() != user.email.casefold():
        _require_new_addresses(member.study, [email])
        user.signinlink_set.all().delete()  # it may lie in a stranger's mailbox
    user.email = email
    user.save(update_fields=["email"])


def _change_role(member: Member, role: str) -> None:
    """An annotator who has scored goes on annotating in their new role, blind until they lock their round."""
    if member.user is None:
        raise Conflict(f"{member} has no account, so they can have no other role.")
    if member.is_participant:
        raise Conflict(f"{member} joined by the open address. For another role, invite them afresh.")
    if role == Role.ANNOTATOR and not member.annotates:
        if member.study.phase == Phase.CLOSED:
            raise Conflict("The study is closed, so it takes no more annotators.")
        if has_seen_scores(member):
            raise Conflict(
                f"{member} has had sight of others' scores in this study, so they cannot score it."
            )
        enrol(member)
    elif member.role == Role.ANNOTATOR and not member.has_scored:
        release(member)
    member.role = role
    member.save(update_fields=["role"])


def _managed_account(member: Member) -> User:
    if member.user is None:
        raise Conflict(f"{member} has no account: their scores were imported or simulated.")
    if has_own_account(member):
        raise Forbidden(f"{member}'s account opens more than this study, so only they can manage it.")
    return member.user


def reissue_link(actor: Member, member: Member, send_email: bool = False) -> Invitation:
    """Earlier links stop working."""
    with changing_as_coordinator(actor) as actor:
        require_unblinded(actor, "you cannot get anyone's sign-in link")
        link = accounts.replace_link(_managed_account(member))
        log_change(actor, "issued a new link for", member)
    return _deliver({member: link}, send_email)[0]


def revoke_access(actor: Member, member: Member) -> None:
    with changing_as_coordinator(actor) as actor:
        require_removable(actor, member)
        accounts.revoke_everything(_managed_account(member))
        log_change(actor, "revoked the links, tokens and password of", member)


def withdraw(actor: Member, member: Member) -> None:
    """Their scores stay, the gate no longer waits for them, and their open work is handed on."""
    _set_status(actor, member, Member.Status.WITHDRAWN, "withdrew")


def readmit(actor: Member, member: Member) -> None:
    _set_status(actor, member, Member.Status.ACTIVE, "readmitted")


def _set_status(actor: Member, member: Member, status: str, act: str) -> None:
    with changing_as_coordinator(actor) as actor:
        require_removable(actor, member)
        if (
            Member.objects.filter(pk=member.pk)
            .exclude(status__in=[status, Member.Status.ERASED])
            .update(status=status)
        ):
            update_workloads(actor.study)
            log_change(actor, act, member)


def require_removable(actor: Member, member: Member) -> None:
    """So a study always keeps a coordinator who can sign in, and a guest cannot shut out its owner."""
    if actor == member:
        raise Conflict("Another coordinator has to do that for you.")
    if member.user and member.user.is_owner and not (actor.user and actor.user.is_owner):
        raise Forbidden(f"{member} is an owner of this server, so only another owner can remove them.")
