import pytest

from sentclust_plugins.tokenizers.mixed import Mixed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#WasteOfMoney", "waste of money"),
        ("late (#neveragain#fail)", "late never again fail"),
        ("#WORSTSERVICEEVER", "worst service ever"),
        ("#BBCNews2026", "bbc news 2026"),
        ("#therapist #qzxvwk", "therapist qzxvwk"),
        ("#خدمة_سيئة", "خدمه سيئه"),
        ("@united: thanks, @great_deals!", "thanks"),
        ("mail jo@example.com @ 5", "mail 5"),
        ("see https://example.com/#SomePart and C# &#x27;", "see and c"),
    ],
)
def test_splits_hashtags_and_drops_handles(text, expected):
    assert Mixed().split(text) == expected.split()
