import gc
import os
import sys

import django
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "commonscore.settings")
django.setup(set_prefix=False)

from commonscore.web.handler import Handler  # noqa: E402 - it imports models

application = Handler()

# Load every view now rather than on the first request, then spare the collector from rescanning them.
get_resolver().check()
gc.freeze()
# A full collection stops every thread. By default, a large import would set off dozens, of 0.1 s each.
gc.set_threshold(20_000)
# A save gives up the interpreter at each statement. Beside a busy thread, it would wait 5 ms to get it back.
sys.setswitchinterval(0.001)
