"""Fills in companies' keys, and makes places' keys again: Łódź is now Lodz, and 北京 is two words.

The worker does the rest of what is inferred, since every job's `inference_version` is 0.
"""

import re
import unicodedata
from typing import Any

from django.db import migrations

ACCENT = re.compile("[\u0300-\u036f]")
PLAIN_LETTERS = str.maketrans(dict(zip("łøđðħ\u0131", "loddhi", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"})
NOT_A_WORD = re.compile(r"[\s!-/:-@\[-`{-~\u00a1-\u00bf\u2000-\u206f\u3000-\u3003]+")
LETTER = re.compile("[東东]京|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


def fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def fold_words(text: str) -> str:
    bare = ACCENT.sub("", unicodedata.normalize("NFD", fold(text)))
    return NOT_A_WORD.sub(" ", unicodedata.normalize("NFC", bare).translate(PLAIN_LETTERS)).strip()


def place_key(location: str) -> str:
    words = LETTER.sub(r" \g<0> ", fold_words(location)).split()
    return f" {' '.join(words)} "


def make_keys(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("jobs", "Job").objects.values_list("pk", "location", "company")
    rows = [(place_key(location), fold_words(company) or fold(company), pk) for pk, location, company in jobs]
    with schema_editor.connection.cursor() as cursor:
        cursor.executemany("UPDATE jobs_job SET place_key = %s, company_key = %s WHERE id = %s", rows)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0014_places_and_levels")]
    operations = [migrations.RunPython(make_keys, migrations.RunPython.noop)]
