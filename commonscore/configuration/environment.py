"""Reads the settings that an operator gives. A bad one stops start-up with a message that names the remedy.

No message repeats a URL, since it may hold a password.
"""

import os
import re
import zoneinfo
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import environ

from analysis.errors import InputError

DEFAULT_PORTS = {"http": 80, "https": 443}
_PUBLIC_URL = re.compile(
    r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?(/[\w.~-]+)*", re.ASCII | re.IGNORECASE
)


def given(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def service_url(name: str, schemes: tuple[str, ...], example: str) -> str:
    if not (url := given(name)):
        return ""
    try:
        parts = urlsplit(url)
        if parts.scheme in schemes and parts.port != 0:
            return url
    except ValueError:
        pass
    raise InputError(
        f"{name} must look like {example}, with any / ? # or @ in a password percent-encoded."
        " Correct it or unset it."
    )


def redis_url() -> str:
    """Under TLS the certificate and its name are checked, which Celery would not do unasked."""
    url = service_url("REDIS_URL", ("redis", "rediss"), "redis://HOST:6379/0")
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"} | dict(parse_qsl(parts.query))
    return parts._replace(query=urlencode(options)).geturl()


def mailers() -> dict[str, dict[str, Any]]:
    """Empty unless a mail server is named."""
    schemes = ("smtp", "smtps", "smtp+tls", "smtp+ssl")
    if not (url := service_url("EMAIL_URL", schemes, "smtp+tls://USER:PASSWORD@HOST:587")):
        return {}
    # smtps is TLS from the first byte. django-environ would take it for STARTTLS.
    server = environ.Env.email_url_config(re.sub("^smtps:", "smtp+ssl:", url))
    if not server["EMAIL_HOST"]:
        raise InputError("EMAIL_URL names no mail server after its //. Correct it or unset it.")
    options = {
        "host": server["EMAIL_HOST"],
        "port": server["EMAIL_PORT"],
        "username": server["EMAIL_HOST_USER"],
        "password": server["EMAIL_HOST_PASSWORD"],
        "use_tls": server.get("EMAIL_USE_TLS"),
        "use_ssl": server.get("EMAIL_USE_SSL"),
        "timeout": 10,
    }
    return {"default": {"OPTIONS": options}}


def public_url() -> str:
    """Spelled as a browser spells it in an Origin header, or forms would be refused."""
    example = "https://example.org/commonscore"
    if not (url := service_url("COMMONSCORE_URL", tuple(DEFAULT_PORTS), example).rstrip("/")):
        return ""
    if not _PUBLIC_URL.fullmatch(url):
        raise InputError(
            f"COMMONSCORE_URL must look like {example}: in ASCII, with no user name, query or fragment."
        )
    parts = urlsplit(url)
    host = parts.netloc.lower().removesuffix(f":{DEFAULT_PORTS[parts.scheme]}")
    return f"{parts.scheme}://{host}{parts.path}"


def model_key() -> str:
    """One that no header can carry would be quoted in the library's error."""
    key = given("COMMONSCORE_MODEL_KEY")
    if not (key.isascii() and key.isprintable()):
        raise InputError("COMMONSCORE_MODEL_KEY holds a character that no key has. Copy it again.")
    return key


def time_zone() -> str:
    name = given("COMMONSCORE_TIME_ZONE", "UTC")
    if name != "UTC" and name not in zoneinfo.available_timezones():
        raise InputError(f"COMMONSCORE_TIME_ZONE must be a name such as Europe/Oslo, not {name!r}.")
    return name


def positive_number(name: str, default: int) -> int:
    text = given(name, str(default))
    if not text.isdecimal() or int(text) == 0:
        raise InputError(f"{name} must be a whole number above 0, not {text!r}.")
    return int(text)
