"""The hidden columns and number formats of a sheet, which calamine does not expose."""

import re
import zipfile
from collections import defaultdict
from contextlib import suppress
from functools import cache
from xml.etree import ElementTree

from sentclust.io.readers.archive import open_zip
from sentclust.io.source import Source

type Formats = dict[int, dict[int, str | int]]
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_HIDDEN_COLUMN = re.compile(
    rb'<(?:\w+:)?col(?=[^>]*\shidden="(?:1|true)")(?=[^>]*\smin="(\d+)")(?=[^>]*\smax="(\d+)")'
)


def read_sheet_styles(source: Source, sheet_name: str) -> tuple[set[int], Formats]:
    """Return a sheet's hidden column indices, and its number formats by column and row index."""
    formats: Formats = defaultdict(dict)
    if source.metadata["format"] == "ods":
        return _find_hidden_ods_columns(source, sheet_name), formats
    if source.metadata["format"] != "xlsx":
        return set(), formats
    with open_zip(source) as archive:
        try:
            style_formats = _read_style_formats(archive)
            with archive.open(_find_sheet_member(archive, sheet_name)) as member:
                markup = member.read(-1 if style_formats else 2_000_000)
        except LookupError, ValueError, ElementTree.ParseError:
            source.add_warning("its number formats and hidden columns could not be read.")
            return set(), formats
    spans = _HIDDEN_COLUMN.findall(markup, 0, 2_000_000)
    hidden = {index for low, high in spans for index in range(int(low) - 1, min(int(high), 2**14))}
    if style_formats:
        # openpyxl, the library that exposes formats, takes ten times as long as calamine.
        pattern = rb' r="([A-Z]{1,3})(\d+)"(?: t="\w+")? s="(%b)"' % b"|".join(style_formats)
        for letters, row, style in re.findall(pattern, markup):
            formats[_parse_column_letters(letters)][int(row) - 1] = style_formats[style]
    return hidden, formats


def _find_hidden_ods_columns(source: Source, sheet_name: str) -> set[int]:
    hidden, index, is_in_sheet = set[int](), 0, False
    with open_zip(source) as archive, suppress(KeyError, ValueError, ElementTree.ParseError):
        for _, element in ElementTree.iterparse(archive.open("content.xml"), ["start"]):
            if element.tag == f"{_ODS}table":
                is_in_sheet = element.get(f"{_ODS}name") == sheet_name
            elif is_in_sheet and element.tag == f"{_ODS}table-row":
                break
            elif is_in_sheet and element.tag == f"{_ODS}table-column":
                start, index = index, index + int(element.get(f"{_ODS}number-columns-repeated", 1))
                if element.get(f"{_ODS}visibility", "visible") != "visible":
                    hidden.update(range(start, min(index, 2**14)))
            element.clear()
    return hidden


@cache
def _parse_column_letters(letters: bytes) -> int:
    return sum((code - 64) * 26**power for power, code in enumerate(reversed(letters))) - 1


def _read_style_formats(archive: zipfile.ZipFile) -> dict[bytes, str | int]:
    """Return the format code or built-in format id of each style index that is not General."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    custom = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = {int(item.attrib["numFmtId"]): item.attrib["formatCode"] for item in custom}
    ids = (int(item.get("numFmtId", 0)) for item in styles.iterfind("{*}cellXfs/{*}xf"))
    formats = {b"%d" % index: codes.get(id_, id_) for index, id_ in enumerate(ids)}
    return {index: form for index, form in formats.items() if form not in (0, "General")}


def _find_sheet_member(archive: zipfile.ZipFile, sheet_name: str) -> str:
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    sheets = {sheet.get("name"): sheet.attrib for sheet in workbook.iterfind(".//{*}sheet")}
    [sheet_id] = [value for key, value in sheets[sheet_name].items() if key.endswith("}id")]
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {relation.get("Id"): relation.attrib["Target"] for relation in relations}[sheet_id]
    return target[1:] if target.startswith("/") else f"xl/{target}"
