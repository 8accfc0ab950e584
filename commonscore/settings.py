"""Settings. docs/deployment.md lists the environment variables; none is needed on a laptop."""

import hashlib
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.utils.csp import CSP

from analysis.limits import MEGABYTE
from analysis.version import __version__
from commonscore.configuration.environment import (
    given,
    mailers,
    model_key,
    positive_number,
    public_url,
    redis_url,
    service_url,
    time_zone,
)
from commonscore.configuration.home import QUEUE, lasting_secret, open_home, private_database

HOME = open_home()
PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = False
SECRET_KEY = given("COMMONSCORE_SECRET_KEY") or lasting_secret(HOME)

# Address. `serve` notes where it listens, so that other commands print links that work.
SERVED_URL_FILE = HOME / "served-url"
CONFIGURED_URL = public_url()
PUBLIC_URL = (
    CONFIGURED_URL or (SERVED_URL_FILE.exists() and SERVED_URL_FILE.read_text()) or "http://127.0.0.1:8000"
)
PUBLIC = urlsplit(PUBLIC_URL)
PUBLIC_ORIGIN = f"{PUBLIC.scheme}://{PUBLIC.netloc}"
PUBLIC_HOST = f"[{PUBLIC.hostname}]" if ":" in (PUBLIC.hostname or "") else PUBLIC.hostname
ALLOWED_HOSTS = [PUBLIC_HOST, "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_ORIGIN]
FORCE_SCRIPT_NAME = PUBLIC.path or None
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{PUBLIC.path}/"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = PUBLIC.scheme == "https"
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if PUBLIC.scheme == "https" else 0
# HSTS for subdomains, and preloading, would bind a university's other sites.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "annotation",
    "commonscore",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "drf_spectacular",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "commonscore.web.static_files.StaticFilesMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "commonscore.web.cookies.EarlierSessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "annotation.views.middleware.RefusalMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "commonscore.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "commonscore.web.cookies.cookie_names",
            ],
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "annotation.templatetags.pages",
            ],
        },
    }
]
STATIC_URL = f"{PUBLIC.path}/static/"
STATICFILES_DIRS = [ASSETS / "static", PACKAGE.parent / "analysis" / "static"]
WHITENOISE_USE_FINDERS = True
USE_I18N = False
TIME_ZONE = time_zone()

# Store.
_PRAGMAS = {
    "journal_mode": "WAL",
    "journal_size_limit": 16 * MEGABYTE,
    "synchronous": "FULL",
    "fullfsync": "ON",  # on macOS, a plain sync leaves the data in the drive's cache
    "secure_delete": "ON",
}
DATABASES: dict[str, dict[str, Any]]
if DATABASE_URL := service_url(
    "DATABASE_URL", ("postgres", "postgresql"), "postgres://USER:PASSWORD@HOST/NAME"
):
    DATABASES = {"default": environ.Env.db_url_config(DATABASE_URL)}
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": private_database(HOME),
            "OPTIONS": {
                "init_command": "; ".join(f"PRAGMA {name}={value}" for name, value in _PRAGMAS.items()),
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
            },
        }
    }
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}

# Jobs. A message only wakes a worker, so sending one gives up at once; the sweep sends it again.
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"max_retries": 0}
if REDIS_URL := redis_url():
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS |= {
        "socket_connect_timeout": 1,
        "socket_timeout": 3,
        # Other programs, and other sites, may use the same Redis database.
        "global_keyprefix": f"commonscore:{DATABASES['default']['NAME']}:",
    }
else:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "commonscore.runtime.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS |= {
        "data_folder_in": str(HOME / QUEUE),
        "data_folder_out": str(HOME / QUEUE),
        "polling_interval": 0.05,
    }
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_IMPORTS = ["annotation.tasks"]
QUICK_QUEUE = CELERY_TASK_DEFAULT_QUEUE = "quick"
LONG_QUEUE = "long"
MODEL_QUEUE = "models"
CELERY_TASK_ROUTES = {
    "annotation.tasks.run_models": {"queue": MODEL_QUEUE},
    "annotation.tasks.run_waiting_reports": {"queue": LONG_QUEUE},
    "annotation.tasks.keep_house": {"queue": LONG_QUEUE},
}
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "annotation.tasks.sweep", "schedule": 3, "options": {"expires": 3}},
    "keep house": {"task": "annotation.tasks.keep_house", "schedule": 60},
}
# After this long without a pulse, the workers count as down, and a running job as abandoned.
WORKER_SILENCE_SECONDS = 15
JOB_SILENCE_SECONDS = 20

# An OpenAI-compatible server. Unless one is named, no model is called.
MODEL_URL = service_url("COMMONSCORE_MODEL_URL", ("http", "https"), "http://HOST:8080/v1")
MODEL_KEY = model_key()
MODEL_MAX_CALLS = positive_number("COMMONSCORE_MODEL_MAX_CALLS", 5_000)
MODEL_PARALLEL = positive_number("COMMONSCORE_MODEL_PARALLEL", 4)

# Access.
AUTH_USER_MODEL = "annotation.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
# Named after the key, which all servers of one site share, and which a change of port leaves alone.
_SITE = hashlib.sha256(f"cookies {SECRET_KEY}".encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"commonscore_session_{_SITE}"
CSRF_COOKIE_NAME = f"commonscore_csrf_{_SITE}"
SESSION_COOKIE_AGE = 90 * 24 * 3600
CSRF_FAILURE_VIEW = "annotation.views.errors.expired_form"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
# Behind a proxy everyone shares one address, so guesses are counted for each user name.
AXES_LOCKOUT_PARAMETERS = ["username"]
SILENCED_SYSTEM_CHECKS += ["axes.W006"]
# It keeps each failed form, and would mask only a field that is called "password".
AXES_SENSITIVE_PARAMETERS = ["current_password", "email", "csrfmiddlewaretoken"]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_CALLABLE = "annotation.views.errors.locked_out"
# Only the origin is ever sent, so a sign-in link cannot travel in a Referer header.
SECURE_REFERRER_POLICY = "strict-origin"
SECURE_CSP = {
    **dict.fromkeys(["default-src", "base-uri", "frame-ancestors"], (CSP.NONE,)),
    **dict.fromkeys(["script-src", "style-src", "img-src", "connect-src", "form-action"], (CSP.SELF,)),
}
# How long an upload or a download may stand still.
CLIENT_SILENCE_SECONDS = 60
# The release of a larger study is made by a process of its own.
MOST_RATINGS_IN_A_WEB_PROCESS = 20_000
# For the longest guidelines. RefusalMiddleware holds other requests to less.
DATA_UPLOAD_MAX_MEMORY_SIZE = 50 * MEGABYTE
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # the set-up page has a dozen for each category
DATA_UPLOAD_MAX_NUMBER_FILES = 1_000
REQUESTS_A_MINUTE = positive_number("COMMONSCORE_REQUESTS_A_MINUTE", 30_000)
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    },
    "progress": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": HOME / "progress",
        "TIMEOUT": 10,
    },
}

MAILERS = mailers()
SENDS_EMAIL = bool(MAILERS)
SILENCED_SYSTEM_CHECKS += ["mail.W001"]  # A site needs no mail server.
DEFAULT_FROM_EMAIL = given("COMMONSCORE_EMAIL_FROM", f"commonscore@{PUBLIC_HOST}")

# Where the published data sets come from, if not from their publishers: a mirror, say.
CYCIC3_URL = given("COMMONSCORE_CYCIC3_URL")
PAPER_URL = given("COMMONSCORE_PAPER_URL")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotation.api.authentication.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["annotation.api.protocol.RequestRate"],
    "DEFAULT_PARSER_CLASSES": ["annotation.api.protocol.ShallowJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "annotation.api.protocol.AlwaysJSON",
    "DEFAULT_PAGINATION_CLASS": "annotation.api.protocol.Pages",
    # An error may quote a lone surrogate, which UTF-8 cannot carry.
    "UNICODE_JSON": False,
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "annotation.api.schema.SchemaWithErrors",
    "EXCEPTION_HANDLER": "annotation.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Commonscore API",
    "VERSION": __version__,
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVERS": [{"url": PUBLIC_URL}],
    "SERVE_INCLUDE_SCHEMA": False,
    "AUTHENTICATION_WHITELIST": ["annotation.api.authentication.BearerAuthentication"],
    "POSTPROCESSING_HOOKS": [],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "()": "commonscore.configuration.log_format.WithoutSecrets",
            "format": "%(asctime)s %(levelname)s %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # A 4xx is an answer to the caller, not news for the operator.
        "django.request": {"level": "ERROR"},
        # The worker says once that the broker is gone. Its beat would print a stack at every tick.
        "celery.beat": {"level": "CRITICAL"},
        # It warns of each message that a stopping worker gives back.
        "kombu.transport.virtual": {"level": "ERROR"},
    },
}
