"""The text of an uploaded résumé. Neither the file nor its text is kept."""

import subprocess
import sys
from pathlib import Path
from typing import IO

from django.utils.translation import gettext_lazy as _

from core.records.fields import MAX_TAGS_IN_HTML, description
from skills.resumes.limits import MAX_CHARACTERS, ExitStatus

MAX_MEGABYTES = 10
# The rule for text that comes without a file. It has the limits of a file's.
pasted_text = description(MAX_CHARACTERS)

_IMPORT_ROOT = Path(__file__).parents[2]
_MESSAGES = {
    ExitStatus.DAMAGED: _("This file is damaged. Save it again as a PDF or DOCX, or paste its text."),
    ExitStatus.ENCRYPTED: _("This file is protected by a password. Save a copy without one, or paste its text."),
    ExitStatus.NO_TEXT: _(
        "This file has no text in it: it may be a scan or a photo. Upload the original document, or paste its text."
    ),
    ExitStatus.TOO_LONG: _("This document is too large to read. Upload a shorter one, or paste its text."),
    ExitStatus.UNSUPPORTED: _("This is not a PDF, DOCX or text file. Save it as one of those, or paste its text."),
}


class UnreadableResume(Exception):
    """Its message tells the person what is wrong with their file, and what to do instead."""


def read_resume(file: IO[bytes]) -> str:
    """The text of a PDF, DOCX or text file."""
    limit = MAX_MEGABYTES * 2**20
    data = file.read(limit + 1)
    if not data:
        raise UnreadableResume(_("This file is empty."))
    if len(data) > limit:
        message = _("This file is larger than %(size)d MB. Upload a smaller one, or paste its text.")
        raise UnreadableResume(message % {"size": MAX_MEGABYTES})
    command = [sys.executable, "-m", "skills.resumes.reader"]
    done = subprocess.run(command, input=data, cwd=_IMPORT_ROOT, capture_output=True, check=False)
    # A negative status is a signal: the reader was stopped at its limit of time or memory.
    status = ExitStatus.TOO_LONG if done.returncode < 0 else done.returncode
    if status in _MESSAGES:
        raise UnreadableResume(_MESSAGES[ExitStatus(status)])
    done.check_returncode()
    text = done.stdout.decode()
    if text.count("<") > MAX_TAGS_IN_HTML:
        raise UnreadableResume(_MESSAGES[ExitStatus.TOO_LONG])
    return text
