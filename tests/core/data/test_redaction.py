"""Masking of personal data. All numbers and addresses here are fictitious."""

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sentclust.data.redaction import MASK_CHARACTER, redact_text, redact_texts

# Each case is a template and the part of it that must be masked.
PERSONAL_CASES = [
    ("call me on {} or not", "07700900123"),
    ("call {}.", "+44 7700 900123"),
    ("call {} today", "(555) 123-4567"),
    ("call {}", "+1 (555) 123-4567"),
    ("call {}", "555.123.4567"),
    ("call {}", "555-1234"),
    ("call {}", "06.12.34.56.78"),
    ("call {}", "06 12 34 56 78"),
    ("call {}", "06-12-34-56-78"),
    ("call {}", "612 345 678"),
    ("call {}", "5512 3456"),
    ("call {}", "1-800-555-0100"),
    ("call {}", "0500000000"),
    ("call{}now", "5551234567"),
    ("card {} was refunded", "4111111111111111"),
    ("card {} $50 refunded", "4111 1111 1111 1111"),
    ("card {} 12/27", "4111-1111-1111-1111"),
    ("card {}", "3782 822463 10005"),
    ("my SSN is {}", "123-45-6789"),
    ("passport no. A{}", "1234567"),
    ("employee ID: {}", "48213"),
    ("IBAN SA{}", "03 8000 0000 6080 1016 7519"),
    ("paid $50 {}", "555 123 4567"),
    ("on 2024-03-15 {} called", "0501234567"),
    ("خدمة سيئة رقمي {}", "0501234567"),
    ("اتصلوا على {} بسرعة", "٠٥٠١٢٣٤٥٦٧"),
    ("جوالي{}", "٠٥٠ ١٢٣ ٤٥٦٧"),
    ("البطاقة {}", "۴۱۱۱-۱۱۱۱-۱۱۱۱-۱۱۱۱"),
    ("الهوية {}", "١٠٢٣٤٥٦٧٨٩"),
    ("call {}", "+966\u00a050\u2011123\u20114567"),
    ("My Password is {}, sorry", "Hunter2Secret"),
    ("كلمة السر: {}", "abc123"),
    ("mail {}. Thanks", "jane.roe@example.com"),
    ("<{}>", "j_o'neil+shop@mail.example.co.uk"),
    ("mail {}", "0501234567@example.org"),
    ("mail {}", "jane [at] example [dot] com"),
]
PUBLIC_TEXTS = [
    "It cost $1,299.99, not $1299999 or 1 500 000 SAR",
    "between 1000-1500 or 1299.99 1499.99 or 1.299.000 or 12,345,678",
    "السعر ١٢٥٠٠٠٠ ريال بتاريخ ٢٠٢٤/٠٣/١٥ أو ١٤٤٥-٠٩-٠٥",
    "ordered 2024-03-15 10:30:00, came 15/03/2024 or 03-15-2024 or 15.03.2024 or 20240315",
    "from 2024-03-15 - 2024-03-20 and 01.02.2024-05.02.2024",
    "worked there 2015-2019, open 0900-1730 or 09:00-17:30",
    "WH-1000XM4, SM-G991B, i7-12700K, RTX 3080 1440p, DCD7712345, UN55TU7000FXZA",
    "model number 1234567, ISBN 978-0-306-40615-7, version 10.0.19041.1288",
    "sizes 38 39 40 41, rated 10/10, 1920x1080, told them 1000000 times",
    "the password is wrong, reset the password 3 times",
    "3 nights @120.50, thanks @support",
]


@pytest.mark.parametrize(("template", "secret"), PERSONAL_CASES)
def test_masks_personal_data_and_nothing_else(template, secret):
    expected = template.format(MASK_CHARACTER * len(secret))
    assert redact_text(template.format(secret)) == expected
    assert redact_texts(pl.Series([template.format(secret), None])).to_list() == [expected, None]


@pytest.mark.parametrize("text", PUBLIC_TEXTS)
def test_keeps_prices_dates_times_and_model_numbers(text):
    assert redact_text(text) == text


def test_does_not_modify_its_input():
    texts = pl.Series(["call 07700900123"])
    redact_texts(texts)
    assert texts[0] == "call 07700900123"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"0159٣ -.+(@a/😀", "4567", "id ", "x.org", "$"])).map("".join))
def test_keeps_offsets_and_agrees_with_column_version(text):
    redacted = redact_text(text)
    assert all(new in (old, MASK_CHARACTER) for old, new in zip(text, redacted, strict=True))
    assert redact_texts(pl.Series([text]))[0] == redacted
