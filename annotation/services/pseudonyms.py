"""A pseudonym stands for one person for good, in meeting notes and old exports too."""

import itertools
import string
from collections.abc import Iterator

from annotation.models import Member, Role, Study

# Where two texts are compared, these are answers.
SIDES = ("a", "b")


def _pseudonyms(role: str) -> Iterator[str]:
    """A, B, ... AA for annotators; Researcher, Researcher 2, ... for the others."""
    for number in itertools.count(1):
        if role == Role.ANNOTATOR:
            yield from map("".join, itertools.product(string.ascii_uppercase, repeat=number))
        else:
            yield role.capitalize() if number == 1 else f"{role.capitalize()} {number}"


def taken_pseudonyms(study: Study) -> set[str]:
    taken = list(study.members.values_list("pseudonym", flat=True))
    # Someone who went on to annotate has a letter now, and their earlier name stays theirs.
    for role in (Role.COORDINATOR, Role.RESEARCHER):
        taken += itertools.islice(_pseudonyms(role), study.members.filter(role=role).count())
    return {name.casefold() for name in taken}


def free_pseudonyms(study: Study, role: str, taken: set[str]) -> Iterator[str]:
    avoided = taken.union(SIDES) if study.is_side_by_side else taken
    return (name for name in _pseudonyms(role) if name.casefold() not in avoided)


def issued_pseudonyms(role: str, members: int) -> set[str]:
    """All that a study of so many members can have given out."""
    return set(itertools.islice(_pseudonyms(role), members + len(SIDES)))


def was_issued(member: Member, *roles: str) -> bool:
    """False for a pseudonym that someone chose or that came with imported scores: it may be a real name."""
    count = member.study.members.count()
    return any(member.pseudonym in issued_pseudonyms(role, count) for role in roles)


def as_annotator(member: Member) -> str:
    """Scores shown under "Coordinator" would be no secret from anyone."""
    if was_issued(member, Role.ANNOTATOR):
        return member.pseudonym
    return next(free_pseudonyms(member.study, Role.ANNOTATOR, taken_pseudonyms(member.study)))


def after_erasure(member: Member) -> str:
    """An issued pseudonym says nothing about the person. It stays, so that nobody else is given it."""
    if was_issued(member, *Role.values):
        return member.pseudonym
    taken = taken_pseudonyms(member.study)
    names = (f"Person {number}" for number in itertools.count(1))
    return next(name for name in names if name.casefold() not in taken)
