from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from annotation.errors import Forbidden, NotFound, Refusal, TooMany, error_body, is_followed_link

TITLES = {
    400: "That did not work",
    403: "That is not open to you",
    404: "Nothing here",
    409: "Not at this point",
    413: "That is too large",
    429: "Please wait a little",
    500: "Something broke",
    503: "The server is in trouble",
}


def refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if request.path_info.startswith("/api/v1/") and not is_followed_link(request.headers):
        return JsonResponse(error_body(refusal), status=refusal.status)
    # Rendered without the request, so that it needs neither the session nor the database.
    match = request.resolver_match
    context = {
        "title": TITLES[refusal.status],
        "refusal": refusal,
        "slug": match and refusal.status != 404 and refusal.code != "withdrawn" and match.kwargs.get("slug"),
    }
    return HttpResponse(render_to_string("error.html", context), status=refusal.status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "If this is the server's proper address, its operator has to set COMMONSCORE_URL to it."
    return refused(request, Refusal(f"The request is malformed, or came to an unknown address. {advice}"))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refused(request, NotFound("There is nothing at this address."))


def server_error(request: HttpRequest) -> HttpResponse:
    fault = Refusal("This is a fault in Commonscore; the server's log has the details.", code="server_error")
    fault.status = 500
    return refused(request, fault)


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refused(
        request, Forbidden("This form has expired, or cookies are off. Go back, reload it and try again.")
    )


def locked_out(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    return refused(
        request, TooMany(f"Too many wrong passwords. Wait {minutes} minutes, or use a sign-in link.")
    )
