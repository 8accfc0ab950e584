from typing import Any

from rest_framework.exceptions import APIException, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from annotation.errors import Refusal, as_refusal, error_body, is_followed_link
from annotation.inputs.fields import described, messages_in


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if refusal := as_refusal(error):
        if is_followed_link(context["request"].headers):
            return None  # RefusalMiddleware shows it
        return Response(error_body(refusal), status=refusal.status)
    if not isinstance(error, APIException) or (response := exception_handler(error, context)) is None:
        return None
    if isinstance(error, ValidationError) and isinstance(error.detail, dict):
        fields = {field: messages_in(detail) for field, detail in error.detail.items()}
        response.data = error_body(Refusal(described(error)), fields)
    else:
        response.data = error_body(Refusal(str(error.detail), code=error.default_code))
    return response
