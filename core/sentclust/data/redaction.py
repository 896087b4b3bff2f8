"""Masking e-mail addresses, phone, card and id numbers, and labelled passwords in text.

A mask has the length of what it replaces, so character offsets into the text remain valid.
Mask a whole document before cutting an excerpt: a fragment of a number is not recognizable.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

MASK_CHARACTER = "•"

MIN_DIGIT_COUNT = 7
"""The length of a local phone number. A shorter number is masked only after an id label."""
UNAMBIGUOUS_DIGIT_COUNT = 9
"""From this length a number is masked even if it is round or attached to letters."""
MAX_PRODUCT_CODE_DIGIT_COUNT = 13
"""The length of an ISBN or EAN. A longer number is masked even after a product label."""
CONTEXT_LENGTH = 32
"""Characters on each side of a number that are searched for a label or a currency."""

# `\d` matches the digits of every script, in both Python's and polars' regex engines.
# Spaces, dashes, parentheses, and the invisible direction marks that chat applications insert.
_SEPARATORS = (
    " \t\u00a0\u2009\u202f()\u2010-\u2015\u2212\u0640\u200b-\u200f\u202a-\u202e\u2066-\u2069\\-"
)
_AT_SIGN = r"(?:[@＠]|%40| ?[\[(]at[\])] ?)"
_DOMAIN = r"[\w-]{1,63}(?:(?:\.| ?[\[(]dot[\])] ?)[\w-]{1,63}){1,8}"
# Every alternative starts with a literal, so that `re` can skip to it.
_PASSWORD_LABEL = "p(?i:assword|asscode)|P(?i:assword|asscode)|كلم[ةه] (?:السر|المرور)"
_CANDIDATE = (
    rf"\d{{5}}|\d(?:[.{_SEPARATORS}]{{0,3}}\d){{6}}"
    rf"|\S(?:[@＠]|%40)\w|[\[(]at[\])]|{_PASSWORD_LABEL}"
)
"""A superset of the texts with personal data, without lookaround so that polars can run it."""

_EMAIL_DOMAIN = re.compile(rf"{_AT_SIGN}{_DOMAIN}(?<=[^\W\d_]{{2}})")
_EMAIL_LOCAL_PART = re.compile(r"\w[\w.%+'-]*\Z")
# The digit distinguishes a password from prose, as in "the password is wrong".
_PASSWORD = re.compile(
    rf"(?:{_PASSWORD_LABEL})(?: is| was| هي)?[ :=]{{1,3}}((?=\S{{0,63}}\d)\S{{3,63}}[^\s.,;،])"
)
_NUMERIC_RUN = re.compile(rf"\d(?:[.,:/٫٬{_SEPARATORS}]{{0,3}}\d){{4,}}")
_NUMBER = re.compile(
    rf"(?:\(?\+|\((?=\d{{1,4}}\)))?\d+(?:(?:\.|[{_SEPARATORS}]{{1,3}})\d+)*",
)
_DIGITS = re.compile(r"\d+")

_CURRENCY = (
    r"(?:[$€£¥₹﷼]|(?<![a-z])(?:usd|eur|gbp|sar|sr|aed|egp|kwd|qar|jod|iqd|lbp|inr|idr|rs|rp"
    r"|dollars?|euros?|pounds?|riyals?|dirhams?|dinars?|rupees?|yen)(?![a-z])"
    r"|ريال|درهم|دينار|جنيه|دولار|يورو|لير[ةه]|ر\.س)"
)
_AMOUNT = (
    r"(?!0\d)(?:\d{1,3}(?:[ \u00a0\u202f]\d{3}){1,3}(?![ -]?\d)|\d{1,9}(?:[.,٫٬]\d{1,3}){0,4})"
)
_DAY, _YEAR = r"[0-3]?\d", r"(?:1[349]|20)\d\d"  # Hijri years start with 13 or 14.
# These patterns take 10 ms to compile and few texts need them, so `re` compiles them on first use.
_PUBLIC_NUMBER = rf"""(?ix)
    (?=\D{{1,9}}\d)                                                     # only for speed
    {_CURRENCY}\.?\ ?{_AMOUNT}(?:\ ?[-–]\ ?{_AMOUNT})?(?!\d)            # a price
    | (?=\d)(?<![\d.+])(?:(?<!\d-)|(?<=[./]\d{{4}}-))(?:
        {_AMOUNT}(?:[-–]{_AMOUNT})?\ ?{_CURRENCY}(?!\ ?\d)              # a price
        | {_YEAR}([-/.])[01]?\d\1{_DAY}                                 # a date
        | {_DAY}([-/.]){_DAY}\2(?:{_YEAR}|\d\d(?![-/.]\d))              # a date
        | (?<!\d\ ){_DAY}\ {_DAY}\ {_YEAR}                              # a date
        | [0-3]?\d/\d\d?                                               # a date or a rating
        | (?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d                         # a compact date
        | [0-2]?\d(?::[0-5]\d){{1,2}}                                   # a time
        | (?!0)\d{{1,3}}(?:[,٬]\d{{3}}){{1,4}}(?:[.٫]\d+)?               # a grouped amount
        | (?!0\d)\d{{1,7}}[.٫]\d{{1,2}}(?![-.]\d)                       # a decimal
    )(?!\d)
"""
_LABEL_SUFFIX = r"(?:\W{0,3}(?:number|num|no|nr|is|رقم|هو)\b){0,2}\W{0,4}[a-z]{0,3}-?\Z"
_ID_LABEL = (
    rf"(?i)(?:\b(?:id|ssn|passport|iqama|iban|acct|account (?:number|no)|tel|whatsapp)"
    rf"|هوي(?:ة|ه|تي)|جواز(?:ي| السفر| سفري)?|رقمي|واتس(?:اب)?){_LABEL_SUFFIX}"
)
_PRODUCT_LABEL = (
    rf"(?i)(?:\b(?:model|part|sku|isbn|ean|upc|version|firmware|build|error|price|costs?|paid)"
    rf"|موديل|طراز|[إا]صدار|سعره?){_LABEL_SUFFIX}"
)
_TO_ASCII_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹０１２３４５６７８９", "0123456789" * 3)


def redact_text(text: str) -> str:
    """Return `text` with each character of its personal data replaced by `MASK_CHARACTER`."""
    passwords = (match.span(1) for match in _PASSWORD.finditer(text))
    spans = chain(_find_email_addresses(text), _find_personal_numbers(text), passwords)
    parts, position = [], 0
    for start, end in sorted(spans):
        start = max(start, position)
        parts += [text[position:start], MASK_CHARACTER * (end - start)]
        position = max(position, end)
    return "".join(parts) + text[position:]


def redact_texts(texts: pl.Series) -> pl.Series:
    """Apply `redact_text` to each of `texts`. Nulls are unchanged."""
    indices = texts.str.contains(_CANDIDATE).arg_true()
    if indices.is_empty():
        return texts
    return texts.clone().scatter(indices, [redact_text(text) for text in texts.gather(indices)])


def _find_email_addresses(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end offset of each e-mail address in `text`."""
    if not any(marker in text for marker in ("@", "＠", "%40", "at]", "at)")):
        return
    for domain in _EMAIL_DOMAIN.finditer(text):
        # RFC 5321 limits the local part to 64 characters.
        if local_part := _EMAIL_LOCAL_PART.search(
            text, max(0, domain.start() - 64), domain.start()
        ):
            yield local_part.start(), domain.end()


def _find_personal_numbers(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end offset of each phone, card or id number in `text`."""
    for run in _NUMERIC_RUN.finditer(text):
        offset = max(0, run.start() - CONTEXT_LENGTH)
        window = text[offset : run.end() + CONTEXT_LENGTH].translate(_TO_ASCII_DIGITS)
        if len(run[0]) < MIN_DIGIT_COUNT and not re.compile(_ID_LABEL).search(
            text, offset, run.start()
        ):
            continue
        # Blank out prices, dates and times, so that they do not merge with an adjacent number.
        window = re.sub(_PUBLIC_NUMBER, lambda match: ";" * len(match[0]), window)
        run_start = max(0, run.start() - offset - len("(+"))
        for number in _NUMBER.finditer(window, run_start, run.end() - offset):
            before = window[max(0, number.start() - CONTEXT_LENGTH) : number.start()]
            if _is_personal_number(number[0], before, window[number.end() : number.end() + 1]):
                yield offset + number.start(), offset + number.end()


def _is_personal_number(number: str, before: str, next_character: str) -> bool:
    """Classify `number`, given the text `before` it and the `next_character` after it."""
    groups = _DIGITS.findall(number)
    digit_count = sum(map(len, groups))
    if digit_count >= 5 and re.search(_ID_LABEL, before):
        return True
    if digit_count < MIN_DIGIT_COUNT or _is_time_or_year_range(groups):
        return False
    has_dialing_prefix = number.lstrip("(").startswith(("+", "0")) and not number.startswith("0.")
    if has_dialing_prefix:
        return True
    if digit_count <= MAX_PRODUCT_CODE_DIGIT_COUNT and re.search(_PRODUCT_LABEL, before):
        return False
    if max(map(len, groups)) <= 2:  # A list, such as sizes 38 39 40 41.
        return False
    if digit_count >= UNAMBIGUOUS_DIGIT_COUNT:
        is_version = "." in number and min(map(len, groups[1:])) == 1
        is_amount = len(groups[0]) <= 3 and groups[-1] == "000"
        return max(map(len, groups)) >= UNAMBIGUOUS_DIGIT_COUNT or not (is_version or is_amount)
    is_round = all(group.endswith("0") for group in groups[:-1]) and groups[-1].endswith(
        "0" if len(groups) > 1 else "0000"
    )
    is_product_code = bool(
        re.search(r"[A-Za-z]-?\Z", before) or re.match("[A-Za-z]", next_character)
    )
    is_local_number = len(groups) == 1 or (len(groups) == 2 and len(groups[1]) == 4)
    return is_local_number and "." not in number and not (is_round or is_product_code)


def _is_time_or_year_range(groups: list[str]) -> bool:
    """Return whether the digit `groups` are all years, or all times such as 0900 and 1730."""
    is_years = all(re.fullmatch(r"(?:19|20)\d\d", group) for group in groups)
    is_times = all(re.fullmatch(r"[0-2]\d(?:00|15|30|45)", group) for group in groups)
    return is_years or (is_times and len(groups) == 2)
