"""For tests that run Django in their own process. They never touch the developer's store or queue."""

import os
import tempfile

TEMPORARY_HOME = tempfile.TemporaryDirectory(prefix="commonscore-test-")
os.environ["COMMONSCORE_HOME"] = TEMPORARY_HOME.name
for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "COMMONSCORE_URL", "COMMONSCORE_MODEL_URL"):
    os.environ.pop(name, None)

from commonscore.settings import *  # noqa: E402, F403

CYCIC3_URL = PAPER_URL = "http://127.0.0.1:9"
# Or every new test client would list and open all the static files.
WHITENOISE_AUTOREFRESH = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
MAILERS = {"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}}
