"""The site's settings, on a data folder that is thrown away. `DATABASE_URL` still chooses the database."""

import atexit
import os
import shutil
import tempfile

from tests.patience import PATIENT

_folder = os.environ["DECKWRIGHT_DATA"] = tempfile.mkdtemp(prefix="deckwright-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ.update(PATIENT)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the `deckwright` command does

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES  # noqa: E402

RATE_LIMITS = {}
DATABASES.pop("jobs", None)  # in this process, jobs are kept in the one test database
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Static files are found when asked for. Otherwise each new test client would index them all.
WHITENOISE_AUTOREFRESH = True
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that a live server's threads each get a connection of their own.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
