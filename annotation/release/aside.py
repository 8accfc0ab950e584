"""A large study's release and labels are made by another process.

In a web process, pandas would keep the interpreter from saves for half a second at a time.
"""

import os
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from multiprocessing import get_context

import django
from django.conf import settings

from annotation.models import Round
from annotation.queries.shares import position_count

LOW_PRIORITY = 10


def made_aside(make: Callable[..., bytes], round: Round, *arguments: object) -> bytes:
    """Gives `make(round, *arguments)`. A small study is not worth starting a process for."""
    ratings = round.rating_count
    if max(ratings, position_count(round.study)) <= settings.MOST_RATINGS_IN_A_WEB_PROCESS:
        return make(round, *arguments)
    with ProcessPoolExecutor(1, get_context("spawn"), initializer=django.setup) as process:
        try:
            process.submit(os.nice, LOW_PRIORITY)
            return process.submit(make, round, *arguments).result()
        except BrokenProcessPool as error:
            raise MemoryError from error  # which is why the system ends a process
