"""Zip files: workbooks, and archives of readable files."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sentclust.io import limits
from sentclust.io.source import Source

_WORKBOOK_MEMBERS = {"xl/workbook.xml": "xlsx", "xl/workbook.bin": "xlsb"}
_DOCUMENT_MEMBERS = {"[content_types].xml", "mimetype", "index/document.iwa"}


@contextmanager
def open_zip(source: Source) -> Iterator[zipfile.ZipFile]:
    """Yield `source` as an open zip file, after checking the sizes in its directory."""
    try:
        with zipfile.ZipFile(source.path) as archive:
            source.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise source.build_error("the archive is password-protected. Extract it first.")
            yield archive
    except NotImplementedError as error:
        raise source.build_error(f"{str(error).lower()}. Extract it first.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, UnicodeError) as error:
        raise source.build_error(f"the file is damaged ({error}). Copy it again.") from None


def detect_zip_format(source: Source) -> str:
    """Return the workbook format of the zip file `source`, or `zip` for an ordinary archive."""
    with open_zip(source) as archive:
        names = {name.lower() for name in archive.namelist()}
        if "mimetype" in archive.namelist() and b"spreadsheet" in archive.open("mimetype").read(99):
            return "ods"
    if workbook_members := names & _WORKBOOK_MEMBERS.keys():
        return _WORKBOOK_MEMBERS[workbook_members.pop()]
    if names & _DOCUMENT_MEMBERS:
        raise source.build_error(
            "this is a word-processor, presentation or Numbers document. Export the texts as .csv, "
            ".xlsx or .txt."
        )
    return "zip"


def extract_zip(source: Source, directory: Path) -> None:
    """Extract the archive `source` into `directory`. Member paths cannot escape it."""
    with open_zip(source) as archive:
        source.check_limit(len(archive.infolist()), limits.MAX_ARCHIVE_MEMBERS, "files")
        archive.extractall(directory)
