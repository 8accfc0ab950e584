import secrets
from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, check_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.urls import get_script_prefix, reverse
from django.utils import timezone

from analysis.errors import InputError
from annotation.errors import Conflict, NotFound
from annotation.models import ApiToken, SignInLink, User
from annotation.services.edits import is_edit

INVITATION_LIFE = timedelta(days=14)
RECOVERY_LIFE = timedelta(hours=1)
MOST_NAMESAKES = 8


def new_user(*, name: str = "", email: str = "", is_owner: bool = False) -> User:
    """Not yet stored."""
    user = User(username=f"user-{secrets.token_hex(6)}", name=name, email=email, is_owner=is_owner)
    user.set_unusable_password()
    return user


def create_user(*, name: str = "", email: str = "", is_owner: bool = False) -> User:
    user = new_user(name=name, email=email, is_owner=is_owner)
    user.save()
    return user


@transaction.atomic
def first_owner() -> User:
    return User.objects.filter(is_owner=True).order_by("pk").first() or create_user(is_owner=True)


def public_url(path: str) -> str:
    return f"{settings.PUBLIC_URL}/{path.removeprefix(get_script_prefix())}"


def draw_links(users: Sequence[User], life: timedelta = INVITATION_LIFE) -> list[str]:
    """Returns their secrets."""
    drawn = [secrets.token_urlsafe(32) for _ in users]
    SignInLink.objects.bulk_create(
        SignInLink(user=user, digest=SignInLink.digest_of(secret), expires_at=timezone.now() + life)
        for user, secret in zip(users, drawn, strict=True)
    )
    return drawn


def link_url(secret: str) -> str:
    return public_url(reverse("link", args=[secret]))


def issue_link(user: User, life: timedelta = INVITATION_LIFE) -> str:
    return link_url(draw_links([user], life)[0])


@transaction.atomic
def replace_link(user: User) -> str:
    """So that links left in a terminal or a mailbox do not pile up."""
    user.signinlink_set.all().delete()
    return issue_link(user)


def find_link(secret: str) -> SignInLink:
    unexpired = SignInLink.objects.filter(expires_at__gt=timezone.now()).select_related("user")
    if link := unexpired.filter(digest=SignInLink.digest_of(secret)).first():
        return link
    raise NotFound("This link has been used, or has expired.", code="spent")


def spend_link(secret: str) -> User:
    link = find_link(secret)
    was_unspent, _ = SignInLink.objects.filter(pk=link.pk).delete()
    # Of two requests at once, the one that deleted nothing is refused by a second look.
    return link.user if was_unspent else find_link(secret).user


def usernames_for(typed: str, password: str) -> list[str]:
    """The accounts to try at sign-in, for a user name in any letter case or an e-mail address.

    Each invitation makes an account, so several can share an address. Only the one that the password opens is
    returned, so that the others do not count a wrong guess. If it opens none, they all do.
    """
    wanted = User.normalize_username(typed).casefold()
    with_password = User.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).order_by("pk")
    rows = with_password.values_list("username", "email", "password", named=True)
    # SQLite ignores the case of ASCII letters only, so they are compared here.
    found = [row for row in rows if wanted in (row.username.casefold(), row.email.casefold())]
    found = sorted(found, key=lambda row: row.username != typed)[:MOST_NAMESAKES]
    if len(found) > 1:
        for row in found:
            if check_password(password, row.password):
                return [row.username]
    return [row.username for row in found] or [typed]


def _is_taken(username: str, user: User) -> bool:
    others = User.objects.exclude(pk=user.pk).values_list("username", flat=True)
    return username.casefold() in map(str.casefold, others)


def update_account(
    user: User, username: str, email: str, password: str = "", based_on: Mapping[str, str] = {}
) -> None:
    """The caller has made sure that this is the account's holder."""
    taken = Conflict(f"The user name {username!r} is taken.")
    if is_edit(username, user.username, based_on.get("username"), "your user name"):
        if _is_taken(username, user):
            raise taken
        user.username = username
    if is_edit(email, user.email, based_on.get("email"), "your e-mail address"):
        user.email = email
    if password:
        try:
            validate_password(password, user)
        except ValidationError as error:
            raise InputError(*error.messages) from None
        user.set_password(password)
    try:
        with transaction.atomic():
            user.save(update_fields=["username", "email", "password"])
            if password:
                user.signinlink_set.all().delete()
    except IntegrityError:
        raise taken from None


def issue_token(user: User, name: str) -> tuple[ApiToken, str]:
    secret = f"cs_{secrets.token_urlsafe(32)}"
    return ApiToken.objects.create(user=user, name=name, digest=ApiToken.digest_of(secret)), secret


def revoke_token(user: User, token_id: int) -> None:
    was_deleted, _ = user.apitoken_set.filter(pk=token_id).delete()
    if not was_deleted:
        raise NotFound("You have no such token.")


@transaction.atomic
def revoke_everything(user: User) -> None:
    """Links, tokens and password. Sessions end too, since each is tied to the password field."""
    user.signinlink_set.all().delete()
    user.apitoken_set.all().delete()
    user.set_unusable_password()
    user.last_login = None
    user.save(update_fields=["password", "last_login"])
