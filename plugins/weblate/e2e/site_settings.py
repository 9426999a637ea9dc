"""Settings of the throwaway Weblate site. It needs no Redis and calls nothing outside this machine."""

import os

from weblate.addons.defaults import DEFAULT_WEBLATE_ADDONS
from weblate.checks.defaults import DEFAULT_CHECK_LIST
from weblate.settings_example import *  # noqa: F403
from weblate.settings_example import DATABASES

CHECK_LIST = (
    *DEFAULT_CHECK_LIST,
    "qetriage_weblate.checks.QetriageCheck",
    "qetriage_weblate.checks.UncheckedCheck",
    "qetriage_weblate.checks.AdviceCheck",
)
WEBLATE_ADDONS = (*DEFAULT_WEBLATE_ADDONS, "qetriage_weblate.addons.QetriageAddon")

DATABASES["default"].update(HOST=os.environ["PGHOST"], NAME="weblate", USER="weblate", PASSWORD="", PORT="")
DATA_DIR = os.environ["SITE_DATA"]
CACHE_DIR, MEDIA_ROOT, STATIC_ROOT = (f"{DATA_DIR}/{name}" for name in ("cache", "media", "static"))
SITE_DOMAIN = os.environ["SITE_DOMAIN"]
SITE_URL = f"http://{SITE_DOMAIN}"
OTP_WEBAUTHN_RP_ID = "localhost"
OTP_WEBAUTHN_ALLOWED_ORIGINS = [SITE_URL]
SECRET_KEY = "only for the end-to-end test"

CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
CELERY_TASK_ALWAYS_EAGER = True
CELERY_BROKER_URL = "memory://"
CELERY_RESULT_BACKEND = None
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
ENABLE_AVATARS = False
WEBSITE_ALERTS_ENABLED = False
BACKGROUND_ADMIN_CHECKS = False
