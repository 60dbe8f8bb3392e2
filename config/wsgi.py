import gc
import os

from django.core.wsgi import get_wsgi_application

from config.chunked import reading_chunks
from core.child_process import exit_with_parent

exit_with_parent()
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
application = reading_chunks(get_wsgi_application())
# The URLs now, so that the first request does not wait for every view's imports.
from config import urls  # noqa: E402, F401
from recommender.builds import fetches  # noqa: E402

fetches.limit_waiting(0.5)
# What is loaded by now stays for good, and a collection that looked through it would hold up some request.
gc.freeze()
gc.set_threshold(20_000)  # more than a request makes, and nearly all of that is freed without a collection
