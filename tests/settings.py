"""The real settings, on a scratch data folder. In-process tests run their jobs themselves, with `run_jobs`."""

import atexit
import os
import shutil
import tempfile

os.environ["DISTRACTER_LAB_DATA"] = _scratch = tempfile.mkdtemp(prefix="distracter-lab-test-")
os.environ.pop("PUBLIC_URL", None)
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)

from distracter_lab.settings import *  # noqa: E402, F403
from distracter_lab.settings import DATA_DIR, DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
CELERY_BROKER_URL = "memory://"
CELERY_BROKER_TRANSPORT_OPTIONS = {}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
