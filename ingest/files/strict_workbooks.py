"""Workbooks saved as "Strict Open XML", which differ from the usual kind in their namespaces."""

import re
import shutil
import zipfile
from typing import IO

from ingest import limits

_STRICT = re.compile(rb"""(?<==["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_USUAL = rb"http://schemas.openxmlformats.org/\1/2006/"


def is_strict(archive: zipfile.ZipFile) -> bool:
    names = [name for name in archive.namelist() if name.endswith("workbook.xml")]
    return any(_STRICT.search(archive.open(name).read(limits.MB)) for name in names[:1])


def write_transitional(archive: zipfile.ZipFile, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as copy:
        for name in archive.namelist():
            with archive.open(name) as old, copy.open(name, "w") as new:
                new.write(_STRICT.sub(_USUAL, old.read(limits.MB)))  # namespaces are declared at the top
                shutil.copyfileobj(old, new)
