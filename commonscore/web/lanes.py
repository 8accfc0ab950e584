"""Each kind of request has threads of its own, so that a burst of one kind holds up no other.

The threads last as long as the process, and so does the one database connection of each.
"""

import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.http import HttpRequest


def _give_way() -> None:
    if sys.platform == "linux":  # Elsewhere it would lower the priority of every thread.
        os.nice(5)


# SQLite has one writer, so more threads would only compete for the interpreter.
SAVES = ThreadPoolExecutor(3 if settings.DATABASE_URL else 1, "saves")
PAGES = ThreadPoolExecutor(3, "pages")
FILES = ThreadPoolExecutor(2, "files")
# Checking a password keeps a core busy for a third of a second, on purpose.
PASSWORDS = ThreadPoolExecutor(1, "passwords", initializer=_give_way)

_DOWNLOAD = re.compile(r"/api/.*\.\w+")


def lane_for(request: HttpRequest) -> ThreadPoolExecutor:
    path = request.path_info
    if request.method == "PUT" and "/ratings/" in path:
        return SAVES
    if request.method == "POST" and path.startswith(("/sign-in/", "/account/")):
        return PASSWORDS
    if request.content_type == "multipart/form-data" or _DOWNLOAD.fullmatch(path):
        return FILES
    return PAGES
