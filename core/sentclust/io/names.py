"""Comparing, deduplicating and printing the names of columns and files."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path


def normalize_name(name: str) -> str:
    """Remove case, punctuation and diacritics from `name`: `Review Text` equals `reviewText`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", name)).casefold()


def _parse_names(names: str) -> frozenset[str]:
    return frozenset(map(normalize_name, names.split()))


TITLE_NAMES = _parse_names("reviews comments texts tweets feedback")
"""The text column names that are also used as a title above a table."""
TEXT_NAMES = TITLE_NAMES | _parse_names(
    """text النص نص review_text review_body review_content full_text tweet_text comment_text review
    verbatim body content comment tweet message article sentence document
    المراجعة مراجعة نص_المراجعة التعليق
    تعليق نص_التعليق المحتوى محتوى التغريدة تغريدة المقال الخبر الرأي"""
)
_COMMON_NAMES = TEXT_NAMES | _parse_names(
    """id index no label class category sentiment polarity rating score stars date time title name
    author user url source topic type summary description question answer response subject headline
    abstract opinion notes post feed data story news product timestamp email respondent_id
    start_date رقم الرقم المعرف التصنيف الفئة التقييم التاريخ العنوان الاسم المصدر الوصف
    طابع_زمني الطابع_الزمني"""
)
_QUALIFIED_TEXT_NAME = re.compile(
    r"(customers?|clients?|guests?|users?|employees?|patients?|students?|open(ended)?|free|your)?"
    rf"({'|'.join(sorted(TEXT_NAMES))}|remark|impression|thought|ملاحظات|الملاحظات|تعليقات|اراء)s?(العملاء|العميل)?"
)


def is_text_name(name: str) -> bool:
    """Return whether `name` is a common name of a text column, such as `Guest comments`."""
    return bool(_QUALIFIED_TEXT_NAME.fullmatch(normalize_name(name)))


def is_common_name(name: str) -> bool:
    """Return whether `name` is a common column name, or an identifier such as `user_name`."""
    if len(name := name.strip()) > 100:
        return False
    if normalize_name(name) in _COMMON_NAMES or re.fullmatch(r"[a-z]+(_[a-z]+)+", name):
        return True
    parts = re.split(r"_|(?<=[a-z])(?=[A-Z])", name)
    return " " not in name and any(normalize_name(part) in _COMMON_NAMES for part in parts)


def deduplicate_names(names: Sequence[str]) -> list[str]:
    """Strip `names`, replace an empty one by `column_N`, and add a suffix to a repeated one."""
    stripped = [name.strip() for name in names]
    reserved, unique_names = set(stripped), dict[str, None]()
    for position, name in enumerate(stripped, 1):
        if not name or name in unique_names:
            stem = name = name or f"column_{position}"
            suffix = 1
            while name in reserved:
                suffix += 1
                name = f"{stem}_{suffix}"
            reserved.add(name)
        unique_names[name] = None
    return list(unique_names)


def get_label_paths(matrix_path: Path) -> dict[str, Path]:
    """Return the paths of the label files of the CLUTO matrix at `matrix_path`, by suffix."""
    stem = str(matrix_path).removesuffix(".gz")
    return {suffix: Path(stem + suffix) for suffix in (".rlabel", ".rclass", ".clabel")}


def format_names(names: Iterable[str]) -> str:
    """Quote and join the first 30 `names`, each truncated, for a one-line message."""
    quoted = [repr(name if len(name) <= 60 else name[:57] + "...") for name in names]
    return ", ".join(quoted[:30]) + (", ..." if len(quoted) > 30 else "")
