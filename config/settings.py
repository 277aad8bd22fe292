"""Django's settings. A site sets them through the environment; `docs/hosting.md` lists every variable."""

from pathlib import Path

import django_stubs_ext

from config import environment
from deckwright import __version__
from deckwright.core.limits import LIMITS
from deckwright.core.locations import FIXTURES

django_stubs_ext.monkeypatch()

DATA_DIR = environment.data_folder()
FIXTURES_DIR = FIXTURES

SECRET_KEY = environment.text("DECKWRIGHT_SECRET_KEY") or environment.stored_secret(DATA_DIR)
DEBUG = environment.switch("DECKWRIGHT_DEBUG", default=False)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *environment.own_hosts("DECKWRIGHT_HOSTS")]
IMAGE_HOSTS = environment.host_names("DECKWRIGHT_IMAGE_HOSTS")
CDN_SECONDS = environment.whole_number("DECKWRIGHT_CDN_SECONDS", 3600)
PROXY_COUNT = environment.whole_number("DECKWRIGHT_PROXIES", 0)
LOG_REQUESTS = environment.switch("DECKWRIGHT_LOG_REQUESTS", default=False)
SIGN_UP_OPEN = environment.switch("DECKWRIGHT_SIGN_UP", default=True)
LOAD_BUNDLED_GAMES = environment.switch("DECKWRIGHT_BUNDLED_GAMES", default=True)

if PROXY_COUNT:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
if environment.switch("DECKWRIGHT_HTTPS", default=False):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^api/v1/health/$"]  # a load balancer asks the worker directly
    SECURE_HSTS_SECONDS = environment.whole_number("DECKWRIGHT_HSTS_SECONDS", 365 * 24 * 3600)
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = environment.switch(
        "DECKWRIGHT_HSTS_SUBDOMAINS", default=True
    )

# Requests a minute for each client, by scope. With DECKWRIGHT_RATE_LIMIT=off there are none at all.
RATE_LIMITS: dict[str, int | None] = {
    "api": environment.rate("DECKWRIGHT_RATE_LIMIT", 600),
    "heavy": environment.rate("DECKWRIGHT_RATE_LIMIT_HEAVY", 60),
    "sign-in": environment.rate("DECKWRIGHT_RATE_LIMIT_SIGN_IN", 10),
}
if RATE_LIMITS["api"] is None:
    RATE_LIMITS = {}
REDIS_URL = environment.redis_url("DECKWRIGHT_REDIS_URL")

INSTALLED_APPS = [
    "web",
    "hosting",
    "authoring",
    "playtest",
    "community",
    "sync",
    "metagame",
    "events",
    "ownership",
    "decks",
    "validation",
    "cards",
    "jobs",
    "accounts",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.contrib.humanize",
    "django.contrib.sitemaps",
    "django_htmx",
    "django_tasks_db",
    "corsheaders",
    "rest_framework",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "config.logs.request_log",
    "django.middleware.security.SecurityMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "config.compression.transfer",
    "cards.image_files.stray_image_guard",
    "config.middleware.api_shortcut",  # API requests end here
    "config.middleware.PageGuard",
    "cards.face_images.drawn_before",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "jobs.pages.job_results",
]

ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["web.templatetags.addresses"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

_database = environment.database("DATABASE_URL", default=DATA_DIR / "deckwright.sqlite3")
_on_sqlite = _database["ENGINE"].endswith("sqlite3")
DATABASES = {"default": _database}
if _on_sqlite:  # see `jobs.database`
    _pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA journal_size_limit=8000000"
    DATABASES["jobs"] = _database | {
        "NAME": Path(_database["NAME"]).with_suffix(".jobs.sqlite3"),
        "OPTIONS": _database["OPTIONS"] | {"init_command": _pragmas},
    }
DATABASE_ROUTERS = ["jobs.database.Router"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# For each worker; see `config.admission`. On PostgreSQL, four workers then fit its default 100 connections.
THREADS = environment.count("DECKWRIGHT_THREADS", 4)
WAITING_REQUESTS = environment.count("DECKWRIGHT_WAITING_REQUESTS", 32 if _on_sqlite else 16)

TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend", "QUEUES": []}}

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "/accounts/sign-in/"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/"

vars().update(environment.mail_settings("DECKWRIGHT_EMAIL_URL"))
DEFAULT_FROM_EMAIL = environment.mail_address("DECKWRIGHT_EMAIL_FROM", "deckwright@localhost")

USE_I18N = False
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "config.static_files.Storage"},
}
WHITENOISE_USE_FINDERS = True  # served from the package, so there is no collectstatic step
MEDIA_URL = "/media/"
MEDIA_ROOT = DATA_DIR / "media"
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * max(LIMITS.body_bytes, LIMITS.definition_bytes)  # room for URL encoding
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
DATA_UPLOAD_MAX_NUMBER_FILES = LIMITS.upload_files

CORS_ALLOW_ALL_ORIGINS = True  # the API takes no cookies, so another origin can borrow nothing
CORS_URLS_REGEX = r"^/(api/|media/|games/[^/]+/(cards/[^/]+/face\.|back\.png|images/.))"
CORS_ALLOW_HEADERS = [
    "accept",
    "authorization",
    "content-type",
    "idempotency-key",
    "if-none-match",
    "prefer",
    "seat-key",
]
CORS_EXPOSE_HEADERS = [
    *("ETag", "Retry-After", "Content-Disposition", "Location", "Preference-Applied"),
    *("Idempotent-Replayed", "Ignored-Fields"),
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.authentication.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_THROTTLE_CLASSES": ["config.api.throttling.Throttle"],
    "DEFAULT_PARSER_CLASSES": ["config.api.json.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["config.api.json.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "config.api.json.Negotiation",
    "DEFAULT_PAGINATION_CLASS": "config.api.pagination.Pagination",
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "config.api.schema.AutoSchema",
    "DEFAULT_METADATA_CLASS": "config.api.metadata.Metadata",
    "EXCEPTION_HANDLER": "drf_standardized_errors.handler.exception_handler",
    "URL_FORMAT_OVERRIDE": None,  # `format` is a deck's format
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
DRF_STANDARDIZED_ERRORS = {
    "EXCEPTION_HANDLER_CLASS": "config.api.errors.ExceptionHandler",
    "EXCEPTION_FORMATTER_CLASS": "config.api.errors.ExceptionFormatter",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Deckwright",
    "DESCRIPTION": (
        "Cards, decks, validation and playtesting for any card game. Public data needs no account. "
        "To write, get a token from `auth/token/` and send `Authorization: Token …`."
    ),
    "VERSION": __version__,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    # Without the usual hook, choices stay inline, so a new enum can never rename one that clients use.
    "POSTPROCESSING_HOOKS": ["config.api.schema.tell_the_truth"],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "config.logs.JSONFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": []},
        "django.request": {"level": "ERROR"},
        "psycopg.pool": {"level": "ERROR"},  # it warns of every attempt to connect
        "deckwright": {"level": "INFO"},
    },
}
