"""Every setting, from the environment or a `.env` file in the working folder. See docs/settings.md."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured

from config import mail, services
from config.home import generated_secret, prepare_home
from config.variables import address, country, items, parsed, read_file, text, whole_number

django_stubs_ext.monkeypatch()
env = environ.Env()
read_file(Path(".env"))

BASE_DIR = Path(__file__).resolve().parent.parent

# Kindred

KINDRED_HOME = prepare_home(text("KINDRED_HOME", "var"))
KINDRED_FEATURES = frozenset(text("KINDRED_FEATURES", "jobs,projects,pages").lower().replace(",", " ").split())
KINDRED_URL = address("KINDRED_URL", "https", "http").rstrip("/")
KINDRED_SITE_NAME = text("KINDRED_SITE_NAME", "Kindred")
KINDRED_CURRENCY = text("KINDRED_CURRENCY", "USD")
KINDRED_SALARY_PERIOD = text("KINDRED_SALARY_PERIOD", "month")
KINDRED_SOURCE_HOSTS = text("KINDRED_SOURCE_HOSTS").lower().replace(",", " ").split()
KINDRED_COUNTRY = country("KINDRED_COUNTRY")
KINDRED_GAZETTEER = Path(text("KINDRED_GAZETTEER") or KINDRED_HOME / "gazetteer").resolve()
KINDRED_MIN_SKILLS = whole_number("KINDRED_MIN_SKILLS", 5)
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
_encoder = text("KINDRED_ENCODER", DEFAULT_ENCODER)
KINDRED_ENCODER = "" if _encoder.lower() == "off" else _encoder
KINDRED_EVENT_DAYS = whole_number("KINDRED_EVENT_DAYS", 0)
KINDRED_WEB_WORKERS = whole_number("KINDRED_WEB_WORKERS", 2, least=1)
KINDRED_WEB_THREADS = whole_number("KINDRED_WEB_THREADS", 4, least=1)

if KINDRED_FEATURES - {"jobs", "projects", "pages"} or not KINDRED_FEATURES & {"jobs", "projects"}:
    raise ImproperlyConfigured("KINDRED_FEATURES takes jobs, projects and pages, with at least one of the first two.")
if KINDRED_SALARY_PERIOD not in ("hour", "day", "week", "month", "year"):
    raise ImproperlyConfigured("KINDRED_SALARY_PERIOD is one of hour, day, week, month and year.")
if KINDRED_URL and not re.fullmatch(r"https?://[^/?#@\s]+", KINDRED_URL):
    raise ImproperlyConfigured("KINDRED_URL is a host's address with no path, such as https://jobs.example.com.")

# Security

DEBUG = env.bool("KINDRED_DEBUG", False)
SECRET_KEY = text("SECRET_KEY") or generated_secret(KINDRED_HOME)
SECRET_KEY_FALLBACKS = items("SECRET_KEY_FALLBACKS")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *items("KINDRED_HOSTS")]
if KINDRED_URL:
    ALLOWED_HOSTS.append(urlsplit(KINDRED_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [KINDRED_URL]
if KINDRED_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(KINDRED_URL).netloc
    # Each host has metrics of its own, so Prometheus goes round the proxy.
    SECURE_REDIRECT_EXEMPT = ["^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Sub-domains and the browsers' preload list are not Kindred's to commit.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000

# Django

INSTALLED_APPS = [
    "unfold",
    "django.contrib.admin.apps.SimpleAdminConfig",  # the URLs load the admin, which a command has no use for
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.humanize",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_celery_beat",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "core",
    "accounts",
    "skills",
    "jobs",
    "recommender.builds",
    "recommender",
    "projects",
    "recommender.experiments",
    "ingest",
    "ingest.sources",
    "ops",
    "demo",
    "portal",
]
MIDDLEWARE = [
    "ops.health.answer_probes",
    "ops.metrics.time_requests",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "portal.limits.refuse_large_forms",
    "portal.erased.ErasedUserMiddleware",
    "core.drafts.keep_drafts",
]
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [KINDRED_HOME / "templates", BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "core.drafts.owner_input",
                "portal.context.site",
                "demo.context.generated",
            ]
        },
    }
]
LANGUAGE_CODE = text("KINDRED_LANGUAGE", "en-gb").lower().replace("_", "-")
TIME_ZONE = parsed("KINDRED_TIME_ZONE", "UTC", ZoneInfo, "a zone such as Europe/London").key
LOCALE_PATHS = [KINDRED_HOME / "locale"]
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
    "filters": {"anonymous": {"()": "config.logs.RouteInsteadOfPath"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line", "filters": ["anonymous"]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # urllib3 logs whole addresses, and a source's may hold a credential.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "urllib3": {"level": "ERROR"}},
}

# Database

DATABASES = {"default": services.database(KINDRED_HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Sign-in limits live in the cache, and must outlast Redis.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "accounts_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

# Files

STORAGES = {
    "default": services.storage(KINDRED_HOME),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
STATICFILES_DIRS = [folder for folder in [KINDRED_HOME / "static"] if folder.is_dir()]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 3600

# Accounts and mail

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "optional"  # for signing in. `jobs.applications` insists on it.
ACCOUNT_FORMS = {
    "signup": "portal.accounts.forms.SignUpForm",
    "change_password": "portal.accounts.forms.ChangePasswordForm",
    "reset_password_from_key": "portal.accounts.forms.NewPasswordForm",
}
ACCOUNT_ADAPTER = "portal.accounts.adapter.Adapter"
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"[{KINDRED_SITE_NAME}] "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_RATE_LIMITS = {
    "apply": "20/m/user,200/d/user",
    "change_email": "10/h/user",
    "confirm_email": None,  # counted by address alone, with which a stranger could use up its owner's links
    "draft": "20/m/ip",
    "email_link": "1/m/key,10/d/key",
    "email_reminder": "1/d/key",
    "mark": "120/m/user",
    "resume": "10/m/ip",
    "skill": "600/m/ip",
}
# Behind a proxy every request comes from one address, and one person's guesses would lock everyone out.
ALLAUTH_TRUSTED_PROXY_COUNT = whole_number("KINDRED_PROXIES", 1 if KINDRED_URL.startswith("https://") else 0)
LOGIN_REDIRECT_URL = "/"

KINDRED_HAS_MAIL = bool(text("EMAIL_URL"))
globals().update(mail.server())
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = mail.sender(KINDRED_URL)

# Celery

globals().update(services.celery(KINDRED_HOME))

# API and admin

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.keys.KeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["accounts.keys.HasKey"],
    "DEFAULT_PARSER_CLASSES": ["core.api.json.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["core.api.json.JsonRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "core.api.json.AlwaysJson",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "core.api.errors.error_response",
    "UNAUTHENTICATED_USER": None,
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Kindred",
    "DESCRIPTION": "Send records, and get skill suggestions, job recommendations and similar projects.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
UNFOLD: dict[str, Any] = {
    "SITE_TITLE": KINDRED_SITE_NAME,
    "SITE_HEADER": KINDRED_SITE_NAME,
    "SITE_URL": "/" if "pages" in KINDRED_FEATURES else None,
    "SIDEBAR": {"navigation": "config.admin_menu.navigation"},
    "LOGIN": {"form": "portal.accounts.forms.AdminLoginForm"},
    "DASHBOARD_CALLBACK": "ops.admin.dashboard.dashboard",
}
