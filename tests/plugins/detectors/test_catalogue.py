"""The catalogue's files, domain selection, seeds and discovery."""

from itertools import product

import pytest

import sentclust
from sentclust import AspectTask, SentclustError, UsageError
from sentclust_plugins.catalogues import builtin
from sentclust_plugins.detectors.catalogue import CatalogueDetector
from sentclust_plugins.detectors.catalogue.domains import load_domains
from support.aspects import find_opinions, make_segments

HOTEL_TEXTS = [
    "Lovely hotel, the lobby and the breakfast were great",
    "The concierge at the resort",
]
BANK_TEXTS = ["My bank account has an overdraft", "The ATM kept my debit card at the branch"]
PHONE_TEXTS = ["This smartphone takes a sim card", "My android phone has a fingerprint reader"]
HIVE_TEXTS = [
    f"This hive is {verdict}. The {noun} was {opinion}. {name} was great. The Beemaster is awful. "
    "@beeco is terrible. Great product, my wife is happy."
    for noun, opinion, verdict, name in product(
        ["smoker", "veil"], ["terrible", "excellent"], ["good", "bad"], ["John", "Maria"]
    )
]


def test_catalogue_files_are_complete():
    domains = load_domains([builtin.directory])
    general = next(domain for domain in domains if domain.name == "general")
    general_names = {aspect.name for aspect in general.parse_aspects()}
    assert len(domains) > 25
    for domain in domains:
        assert domain is general or len(domain.get_terms("cues")) >= 20
        assert set(domain.omitted_aspects) <= general_names
        for aspect in domain.parse_aspects():
            assert not aspect.arabic_name.isascii()
            assert {term.isascii() for term in aspect.terms} >= {True}, (domain.name, aspect.name)
            assert set(aspect.replaces) <= general_names


def test_finds_both_aspects_of_one_review():
    expected = {"Food": "positive", "Customer service": "negative"}
    assert find_opinions(["Food was great. Service was slow."]) == [expected]


def test_corpus_selects_the_sense_of_a_term():
    text = "The charge is terrible"
    assert find_opinions([text, *PHONE_TEXTS])[0] == {"Battery": "negative"}
    assert find_opinions([text, *BANK_TEXTS])[0] == {"Fees and interest": "negative"}


def test_each_document_uses_its_own_domain():
    texts = [f"{text}. The charge is terrible" for text in BANK_TEXTS + PHONE_TEXTS]
    assert ["Battery" in opinions for opinions in find_opinions(texts)] == [
        False,
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The room was dirty", {"Cleanliness": "negative"}),
        ("The room was tiny", {"Room": "negative"}),
        ("The bed in our room was great", {"Bed": "positive"}),
        ("There is room for improvement", {}),
        ("الغرفة متسخة", {"Cleanliness": "negative"}),
    ],
)
def test_one_complaint_counts_once(text, expected):
    assert find_opinions([text, *HOTEL_TEXTS])[0] == expected


def test_modifier_belongs_to_its_noun():
    assert find_opinions(["Delivery was slow", *PHONE_TEXTS])[0] == {"Delivery": "negative"}


def test_arabic_corpus_gets_arabic_names():
    texts = ["الفندق جميل لكن الغرفة متسخة"]
    assert find_opinions(texts) == [{"النظافة": "negative"}]
    assert find_opinions(texts, detector="catalogue-terms:language=en") == [
        {"Cleanliness": "negative"}
    ]


def test_opinion_seeds_count_and_other_text_gets_no_aspect():
    texts = ["Too dirty and overpriced", "The pools were great", "The gym was awful", *HOTEL_TEXTS]
    seeds = {"dirt": ["dirty"], "cost": ["overpriced"], "pool": ["pool"]}
    assert find_opinions(texts, seeds)[:4] == [
        {"dirt": "negative", "cost": "negative"},
        {"pool": "positive"},
        {},
        {},
    ]


def test_seeds_are_expanded_from_the_catalogue():
    texts = ["The sheets were filthy", "المكان قذر", *HOTEL_TEXTS]
    assert find_opinions(texts, {"cleanliness": ["clean"]})[:2] == [{"cleanliness": "negative"}] * 2


def test_seeds_are_expanded_from_the_corpus():
    texts = [f"The veil hides the awful gauze {n}" for n in range(5)]
    texts += [f"Nice hive {n}" for n in range(20)] + ["The gauze is terrible"]
    assert find_opinions(texts, {"veil": ["veil"]})[-1] == {"veil": "negative"}


@pytest.mark.parametrize(
    ("seed", "text"),
    [
        ("pool", "The swimming pool was awful"),
        ("money", "A waste of money"),
        ("Wi-Fi", "Awful wi-fi"),
        ("blisters", "One awful blister"),
        ("البطارية", "وبطاريته سيئة"),
    ],
)
def test_every_seed_counts_beside_auto(seed, text):
    opinions = find_opinions([text, *HOTEL_TEXTS], ["auto", {"first": [seed], "second": [seed]}])
    assert opinions[0] == {"first": "negative", "second": "negative"}


def test_rejects_seeds_without_a_word():
    with pytest.raises(UsageError, match="aspect odd has no word"):
        find_opinions(HOTEL_TEXTS, {"odd": ["???"]})


def test_discovers_judged_nouns_but_no_names_or_verdicts():
    assert {name for opinions in find_opinions(HIVE_TEXTS) for name in opinions} == {
        "Smoker",
        "Veil",
    }


def test_model_holds_no_word_of_a_single_document(tmp_path):
    texts = [*HIVE_TEXTS, "The zorblax was awful. " * 30]
    model = sentclust.run(texts, aspects="auto").model
    assert b"smoker" in model.aspects.state["term_table"].tobytes()
    assert b"zorblax" not in model.aspects.state["term_table"].tobytes()


def test_unknown_domain_lists_the_known_ones():
    with pytest.raises(UsageError, match=r"no domain hotel\. The domains are: airlines"):
        find_opinions(HOTEL_TEXTS, detector="catalogue-terms:exclude=hotel")


def test_invalid_catalogue_file_is_named(tmp_path):
    (tmp_path / "bees.toml").write_text("cues.en = ['hive']")
    with pytest.raises(SentclustError, match=r"bees\.toml is invalid"):
        CatalogueDetector().learn(make_segments(["hive"]), AspectTask(True, {}, (tmp_path,)))
