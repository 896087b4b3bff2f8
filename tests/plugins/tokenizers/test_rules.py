"""The rule-based tokenizers: their terms, gaps and spellings, and their invariants."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentclust import Gap
from sentclust.runtime.threads import limit_threads
from sentclust_plugins.tokenizers.arabic import Arabic
from sentclust_plugins.tokenizers.english import English
from sentclust_plugins.tokenizers.mixed import Mixed
from support.text import tokenize_texts

ENGLISH_CASES = [
    *[(f"I {verb} love it", "i do not love it") for verb in ("don't", "don’t", "dont", "DON`T")],
    *[(verb, "do not") for verb in ("do n't", "DO N'T", "don ' t", "don t", "don&#39;t", "don´t")],
    ("can't cannot cant ca n't", "can not " * 4),
    ("won't wont wo n't", "will not " * 3),
    ("isn't didnt shouldn't've", "is not did not should not have"),
    ("It's John's, we're sure I'd go", "it is john we are sure i would go"),
    ("it 's what we 've got", "it s what we ve got"),
    ("'quoted' O'Brien on t-shirts", "quoted o'brien on t shirts"),
    ("sooo goood, looooved it, Henry VIII", "so good loved it henry viii"),
    ("well-made snake_case #tag", "well made snake case tag"),
    ("ﬁne Ｆｕｌｌ soft\xadware cafe\u0301 İstanbul", "fine full software café istanbul"),
]
ARABIC_CASES = [
    ("كَتَبَ كتب ﻛﺘﺐ کتب", "كتب " * 4),
    ("جمـــيل جميل جمیل جميييييل", "جميل " * 4),
    ("إلى الى", "الي الي"),
    ("حلوووو حلوو حلو", "حلو حلو حلو"),
    ("جداا جداااا جدًا", "جدا جدا جدا"),
    ("ممممتاز اللللله هههههه", "ممتاز الله ههه"),
    ("ليس جيدا", "ليس جيدا"),
    ("ﻻ \u200fمدرسة\u200f ٢٠٢٤ ۲۰۲۴", "لا مدرسه 2024 2024"),
    ("ووزير ـــــ ﷲ", "ووزير الله"),
]
SYMBOL_AND_MARKUP_CASES = [
    ("no refund :(", "no refund :("),
    ("late😡😡", "late 😡 😡"),
    ("❤️ ❤ 👍🏽 👍 🇯🇴", "❤ ❤ 👍 👍 🇯🇴"),
    ("nice:-))) :D ;) <3 &lt;3 :'(", "nice :) :d ;) <3 <3 :'("),
    ("Note:Do reasons:(1) at 10:30 <30", "note do reasons 1 at 10:30 30"),
    ("fine<br />but &amp; slow", "fine but slow"),
    ("fine&lt;br /&gt;but &amp;amp; slow&nbsp;too", "fine but slow too"),
    ("<P class=\"x y\">a <a href='/b'>link</a></P>", "a link"),
    ("x<b and c>d <sigh>", "x b and c d sigh"),
    ("see https://example.com/a?b=1&c=:D or www.example.org", "see or"),
    ("(bit.ly/x1) me@example.com awww.ok", "aww ok"),
    ("3.5 1,000 10/10 mp3 Brand™", "3.5 1,000 10/10 mp3 brand"),
    ("", ""),
    ("... \x00 \u200b", ""),
]
MULTILINGUAL_CASES = [
    ("Great مطعم! iPhoneالجديد isn't حلووو", "great مطعم iphone الجديد is not حلو"),
    ("L'homme qu'elle a aimé", "l homme qu elle a aimé"),
    ("Привет, МИР", "привет мир"),
    ("हिन्दी भाषा। अच्छी", "हिन्दी भाषा अच्छी"),
    ("我喜欢iPhone手机。好", "我喜 喜欢 iphone 手机 好"),
    ("このカメラが好き", "この カメラ が好 好き"),
    ("ที่นี่ดี", "ที่นี่ นี่ดี"),
    ("정말 좋아요", "정말 좋아요"),
]
CASES = [
    *[(tokenizer, *case) for tokenizer in (English, Mixed) for case in ENGLISH_CASES],
    *[(tokenizer, *case) for tokenizer in (Arabic, Mixed) for case in ARABIC_CASES],
    *[(Mixed, *case) for case in SYMBOL_AND_MARKUP_CASES + MULTILINGUAL_CASES],
]

FRAGMENTS = st.sampled_from([text for _, text, _ in CASES] + list(" \n.,'’<>&:()-ـ\u200d"))
TEXTS = st.lists(st.lists(FRAGMENTS | st.text(max_size=6), max_size=6).map("".join), max_size=6)


def get_spelling(texts, term):
    tokens = tokenize_texts(texts)
    return tokens.spellings[tokens.vocabulary.index_of(term)]


@pytest.mark.parametrize(("tokenizer", "text", "expected"), CASES)
def test_splits_text_into_terms(tokenizer, text, expected):
    assert tokenizer().split(text) == expected.split()


def test_joined_emoji_sequence_is_one_token():
    assert len(Mixed().split("👨‍👩‍👧")) == 1


def test_single_language_tokenizers_skip_rules_of_other_scripts():
    assert English().split("Dont إلى") == ["do", "not", "إلى"]
    assert Arabic().split("Dont إلى") == ["dont", "الي"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a b, c. d", "3023"),
        ("a , ) . b - c -- d-e", "33220"),
        ("a (b) c...d", "3223"),
        ("Mr. X of the U.S. paid 3.5", "3000000"),
        ("لا، حلو؟ نعم", "323"),
        ("Title\nA wrapped\nline<br>b <i>c</i> d", "3300300"),
        ("no, don't", "320"),
    ],
)
def test_records_clause_and_sentence_gaps(text, expected):
    assert "".join(map(str, tokenize_texts([text]).gaps)) == expected


@pytest.mark.parametrize(
    ("texts", "term", "expected"),
    [
        (["iPhone", "my iPhone", "an iphone"], "iphone", "iPhone"),
        (["vote Labour", "for Labour's sake", "hard labour"], "labour", "Labour"),
        (["Great!", "Great. Great phone", "so great"], "great", "great"),
        (["Great!", "Great phone"], "great", "great"),
        (["BBC says"], "bbc", "BBC"),
        (["الحكومة", "قالت الحكومة", "الحكومه"], "الحكومه", "الحكومة"),
        (["I don't"], "not", "not"),
    ],
)
def test_spells_term_as_highest_frequency_form(texts, term, expected):
    assert get_spelling(texts, term) == get_spelling(texts[::-1], term) == expected


@given(TEXTS)
def test_tokenizes_documents_independently(texts):
    batch_tokens, single_tokens = tokenize_texts(texts), [tokenize_texts([text]) for text in texts]
    assert batch_tokens.to_lists() == [tokens.to_lists()[0] for tokens in single_tokens]
    assert batch_tokens.gaps.tolist() == [gap for tokens in single_tokens for gap in tokens.gaps]


@given(TEXTS)
def test_tokens_are_well_formed(texts):
    tokens = tokenize_texts(texts)
    assert len(tokens) == len(texts)
    assert tokens.vocabulary.is_unique().all()
    assert all(word.split() == [word] for word in [*tokens.vocabulary, *tokens.spellings])
    assert (tokens.gaps[tokens.offsets[:-1][tokens.lengths > 0]] == Gap.SENTENCE).all()
    assert (tokens.ids.dtype, tokens.offsets.dtype, tokens.gaps.dtype) == ("i4", "i8", "u1")


def test_tokens_are_independent_of_thread_count():
    rng = np.random.default_rng(0)
    words = [f"{stem}{n}{end}" for stem in "wW" for n in range(9000) for end in ("", ",", ".")]
    texts = [" ".join(rng.choice(words[n::7], 900)) for n in range(7)] * 40
    results = []
    for thread_count in (1, 3):
        with limit_threads(thread_count):
            results.append(tokenize_texts(texts))
    assert (
        results[0].to_lists() == results[1].to_lists() == tokenize_texts(texts[:7]).to_lists() * 40
    )
    assert np.array_equal(results[0].ids, results[1].ids)
    assert results[0].spellings.equals(results[1].spellings)


@pytest.mark.parametrize(
    ("unit", "expected_count"),
    [
        ("ab", 1),
        ("a-", 100_000),
        ("<b ", 100_000),
        ("a@", 100_000),
        ("&", 0),
        ("1٣", 1),
        ("好", 99_999),
    ],
)
def test_tokenizes_long_repetitive_text(unit, expected_count):
    assert len(tokenize_texts([unit * 100_000]).ids) == expected_count
