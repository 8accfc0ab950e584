"""Finds members' names in a text, however they were spelled. In doubt, it takes a word for a name."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

from annotation.models import Member, Role
from annotation.queries.markdown import literal
from annotation.services.pseudonyms import issued_pseudonyms

SHORTEST_IN_ANY_CASE = 3
NUMBERED = re.compile(r"P\d+|(Coordinator|Researcher|Simulated|Erased)( \w+)?")
# Names that count only with a capital.
ALSO_WORDS = re.compile(
    "and|are|art|best|bill|black|brown|can|day|else|even|faith|field|for|frank|good|grace|grant|gray|green"
    "|grey|hall|her|hill|him|hope|joy|just|king|lane|law|long|low|man|mark|max|may|min|more|new|one|page|park"
    "|per|price|ray|read|rich|rose|run|say|see|short|small|son|sun|ten|than|the|too|van|ward|way|west|white"
    "|will|win|wood|you|young"
)
# Parts of a name or an address that name nobody.
ROLES = re.compile(
    "admin|annotator|coder|contact|coordinator|expert|info|lab|mail|office|rater|research|researcher|student"
    "|study|team|test|user|worker|dr|mr|mrs|ms|prof",
    re.IGNORECASE,
)
STROKED = str.maketrans("øØłŁđĐı", "oOlLdDi")
SPELLED_OUT = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "æ": "ae", "ß": "ss"}
    | {"Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "Ø": "Oe", "Å": "Aa", "Æ": "Ae"}
)


def without_accents(text: str) -> str:
    """Letter for letter, so that a place in the result is the same place in the text."""
    return text if text.isascii() else "".join(map(_plain_letter, text))


@cache
def _plain_letter(letter: str) -> str:
    base = unicodedata.normalize("NFD", letter)[0].translate(STROKED)
    return base if base.isascii() else letter


def name_patterns(people: Sequence[Member]) -> Iterator[str]:
    """To be matched in any case, in a text that is without accents."""
    letters = issued_pseudonyms(Role.ANNOTATOR, len(people))
    for member in people:
        is_issued = member.pseudonym in letters or bool(NUMBERED.fullmatch(member.pseudonym))
        for name in _names(member, is_issued):
            for spelling in {without_accents(name), without_accents(name.translate(SPELLED_OUT))}:
                yield from _patterns(spelling)


def _names(member: Member, pseudonym_is_issued: bool) -> Iterator[str]:
    """A pseudonym is a name too where someone chose it: in an import, or on the command line."""
    if not pseudonym_is_issued:
        yield from _with_parts(member.pseudonym)
    if member.user:
        yield from _with_parts(member.user.name)
        yield member.user.username
        mailbox = re.split("[+@]", member.user.email)[0]
        yield from (part for part in (mailbox, *_words(mailbox)) if not ROLES.fullmatch(part))
    if participant := getattr(member, "participant", None):
        yield from (participant.external_id, participant.submission_id)


def _with_parts(name: str) -> list[str]:
    name = unicodedata.normalize("NFC", name)
    if any(map(str.isdigit, name)):  # no part of "Coder 2" names anyone
        return [name]
    return [name, *(part for part in _words(name) if not ROLES.fullmatch(part))]


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name)


def _patterns(name: str) -> list[str]:
    if len(name) < (2 if name.isalpha() else SHORTEST_IN_ANY_CASE):
        return []
    if len(name) < SHORTEST_IN_ANY_CASE or ALSO_WORDS.fullmatch(name.lower()):
        return [f"(?-i:{name.capitalize()}|{name.upper()})"]
    return [re.escape(name), re.escape(literal(name))]
