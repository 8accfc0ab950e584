"""Why a request is turned down. Pages and the API show the same message under the same status."""

import logging
from collections.abc import Mapping

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import InterfaceError, OperationalError

from analysis.errors import InputError

logger = logging.getLogger(__name__)


class Refusal(Exception):
    status = 400
    code = "invalid"

    def __init__(self, message: str, *, code: str = "") -> None:
        super().__init__(message)
        self.code = code or self.code


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class NotFound(Refusal):
    status = 404
    code = "not_found"


class Conflict(Refusal):
    status = 409
    code = "conflict"


class StudyIsChanging(Conflict):
    code = "study_is_changing"


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class TooMany(Refusal):
    status = 429
    code = "too_many"


class Unavailable(Refusal):
    status = 503
    code = "unavailable"


def as_refusal(error: BaseException) -> Refusal | None:
    """None for a fault in the product itself."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, InputError):
        return Refusal(str(error))
    if isinstance(error, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        return TooLarge("The request holds more text, fields or files than the server takes.")
    if isinstance(error, OperationalError | InterfaceError):
        logger.error("The database failed: %s", error)
        return Unavailable(
            "The database is unreachable or its disk is full, so this could not be saved or shown."
        )
    if isinstance(error, MemoryError):
        logger.error("A web process ran out of memory.")
        return Unavailable("The server ran out of memory. Send less at once, or use the commonscore command.")
    return None


def is_followed_link(headers: Mapping[str, str]) -> bool:
    """Pages link to the API's downloads. A person who is refused one should get a page, not JSON."""
    return "Upgrade-Insecure-Requests" in headers  # which browsers send only when they load a page


def error_body(refusal: Refusal, fields: object = None) -> dict[str, object]:
    return {"error": {"code": refusal.code, "message": str(refusal), "fields": fields or {}}}
