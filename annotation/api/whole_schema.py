from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.request import Request
from rest_framework.response import Response


@cache
def _schema() -> dict[str, Any]:
    return SchemaGenerator().get_schema(public=True)


class Schema(SpectacularJSONAPIView):
    """Anyone may ask for it, and making it takes a tenth of a second, so that is done once."""

    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        return Response(_schema())
