import logging
from collections.abc import Mapping
from contextlib import suppress
from datetime import timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage, mailers
from django.template.loader import render_to_string
from django.utils import timezone

from annotation.models import Member, User
from annotation.services.accounts import INVITATION_LIFE, RECOVERY_LIFE, issue_link

logger = logging.getLogger(__name__)

RECOVERY_PAUSE = timedelta(minutes=5)


def _send(messages: Mapping[int, EmailMessage]) -> set[int]:
    """The keys of the messages that the mail server took. Its failure loses nothing: links are shown too."""
    sent = set()
    try:
        with mailers.default as server:
            for key, message in messages.items():
                # One address that cannot be used is no reason to hold back the rest.
                with suppress(SMTPRecipientsRefused, SMTPDataError, ValueError):
                    if server.send_messages([message]):
                        sent.add(key)
    except OSError as error:
        logger.warning("The mail server did not take a message: %s", type(error).__name__)
    except UnicodeError:
        logger.warning("No mail was sent: the user name and password in EMAIL_URL have to be in ASCII.")
    return sent


def send_invitations(links: Mapping[Member, str]) -> set[int]:
    """Returns the ids of the members who were e-mailed."""
    messages = {
        member.pk: EmailMessage(
            f"Your link for {' '.join(member.study.title.split())}",
            render_to_string(
                "email/invitation.txt", {"member": member, "link": link, "life": INVITATION_LIFE}
            ),
            to=[member.user.email],
        )
        for member, link in links.items()
        if member.user and member.user.email
    }
    return _send(messages) if settings.SENDS_EMAIL and messages else set()


def send_recovery_links(email: str) -> None:
    """One message for each account with this address, unless one has only just been sent."""
    now = timezone.now()
    messages = {}
    for user in User.objects.filter(email__iexact=email) if settings.SENDS_EMAIL else []:
        just_sent = user.signinlink_set.filter(
            created_at__gt=now - RECOVERY_PAUSE, expires_at__lte=now + RECOVERY_LIFE
        )
        if not just_sent.exists():
            body = render_to_string(
                "email/recovery.txt", {"user": user, "link": issue_link(user, RECOVERY_LIFE)}
            )
            messages[user.pk] = EmailMessage("Sign in to Commonscore", body, to=[user.email])
    if messages:
        _send(messages)
