"""Lets a page that waits for a long act ask how far it has got."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.decorators import login_required
from django.core.cache import caches
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from annotation.db.turns import watcher

SECONDS_BETWEEN_NOTES = 0.5


@contextmanager
def noting_progress(request: HttpRequest) -> Iterator[None]:
    """In a cache that the web processes share, since another may be the one that is asked."""
    key = str(request.user.pk)
    start = noted = time.monotonic()

    def note(doing: str, done: int, total: int) -> None:
        nonlocal noted
        if time.monotonic() >= noted + SECONDS_BETWEEN_NOTES:
            noted = time.monotonic()
            caches["progress"].set(key, {"doing": doing, "done": done, "total": total})

    earlier = watcher.set(note)
    try:
        yield
    finally:
        watcher.reset(earlier)
        if noted != start:
            caches["progress"].delete(key)


@require_safe
@login_required
def busy(request: HttpRequest) -> JsonResponse:
    return JsonResponse(caches["progress"].get(str(request.user.pk), {}))
