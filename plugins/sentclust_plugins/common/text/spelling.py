"""Spelling normalization: from a word as it is written to its term.

Each public function takes one word, or many words with one per line, and preserves the lines, so a
whole vocabulary needs one call. A word may become several terms, separated by spaces.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping

# All languages.

# Soft hyphen, joiners, direction marks, variation selectors, byte order mark and skin tones.
_INVISIBLE = re.compile("[\xad\u061c\u200c-\u200f\u2060\ufe0e\ufe0f\ufeff\U0001f3fb-\U0001f3ff]+")
# Matches outside the Latin, Cyrillic and Arabic ranges that need no Unicode normalization.
_NEEDS_UNICODE_NORMALIZATION = re.compile("[^\n -_a-~à-ÿЀ-џء-ْ]")
_HOMOGLYPHS = {**dict.fromkeys("’‘ʼ`´′", "'"), "İ": "i"}
# Characters per NFKC call: CPython reorders a run of combining marks in quadratic time.
_NFKC_SLICE_LENGTH = 256
# A French or Italian elided article or pronoun, as in `l'hôtel`.
_ELISION = re.compile(r"\n([cdjlmns]|qu|[dn]ell|[ds][au]ll|un)'(?=[aeiouhàâéèêîô])")
# Group 1 is the eyes and group 2 the mouth, so `:-)))` becomes `:)`.
_EMOTICON = re.compile(r"\n([:;=]'?)-?(\S)\2*(?=\n)")

# Arabic.

_ARABIC_CHARACTER = re.compile("[\u0600-\u08ff]")
_ARABIC_DIACRITICS = re.compile(
    "[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u08d3-\u08ff]+"
)
_ARABIC_CHARACTER_VARIANTS = {
    **dict.fromkeys("أإآٱ", "ا"),
    **dict.fromkeys("ىیے", "ي"),
    **dict.fromkeys("ةہھۀۃ", "ه"),
    "ک": "ك",
    # Arabic-Indic and Persian digits.
    **{chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)},
}
# Three equal letters, a double alef, or a double waw at the end of a word.
_ARABIC_ELONGATION = re.compile(r"([ء-ي])\1(?:\1+|(?<=ا)|(?<=و)(?!\w))")

# English.

_LATIN_ELONGATION = re.compile(r"([a-z])\1\1+")
_REPEATED_CHARACTER = re.compile(r"(.)\1+")
# Words whose triple letter is no elongation: `www`, Roman numerals, `ieee` and codes with digits.
_ELONGATION_EXCEPTION = re.compile(r"(.)\1*|[ivx]+|ieee|.*\d.*")
# Often elongated words that have a double letter: `goood` must become `good`, not `god`.
_DOUBLE_LETTER_WORDS = """
    all amazingly annoying aww better boo cheesy cool cutest deep dull excellent feel finally food
    fool free full funny good happy hello hmm horrible keep kill less little look loose mess miss
    need off poor pretty really see shoot silly sleep small smell smooth soon sorry still super
    sweet tell terrible too totally week well will woo worry yummy
"""
_WORD_BY_COLLAPSED_FORM = {
    _REPEATED_CHARACTER.sub(r"\1", word): word for word in _DOUBLE_LETTER_WORDS.split()
}

_AUXILIARIES = "do does did is are was were has have had could would should might must need"
_EXPANSIONS = {
    **{
        verb + negation: f"{verb} not"
        for verb in _AUXILIARIES.split()
        for negation in ("n't", "nt", "'nt")
    },
    **dict.fromkeys(("can't", "cant", "cannot"), "can not"),
    **dict.fromkeys(("won't", "wont"), "will not"),
    **dict.fromkeys(("ain't", "aint"), "is not"),
    **{f"{word}'s": f"{word} is" for word in ("it", "he", "she", "who", "here")},
    **{f"{word}'s": f"{word} is" for word in ("that", "there", "what")},
    **{f"{word}s": f"{word} is" for word in ("that", "there", "what")},
    **{"shan't": "shall not", "n't": "not", "let's": "let us", "im": "i am", "ive": "i have"},
    **{"youre": "you are", "theyre": "they are"},
    **{f"{title}.": title for title in ("mr", "mrs", "ms", "dr", "prof", "st", "vs")},
}
_CLITIC_EXPANSIONS = {
    "s": "",
    "m": " am",
    "re": " are",
    "ve": " have",
    "ll": " will",
    "d": " would",
}


def normalize(words: str) -> str:
    """Return the terms that the `mixed` tokenizer produces for `words`, one word per line.

    For example, `Don’t` becomes `do not` and `إلى` becomes `الي`.
    """
    return normalize_arabic(normalize_english(normalize_characters(words)))


def normalize_characters(words: str) -> str:
    """Apply the language-independent rules to `words`. Call this before a language's rules.

    The result is in NFKC and lower case, with no invisible characters, elisions split off and
    emoticons in their shortest form.
    """
    words = _transform_matching_lines(words, _NEEDS_UNICODE_NORMALIZATION, _normalize_unicode)
    delimited_words = f"\n{words.lower()}\n"
    delimited_words = _ELISION.sub(r"\n\1 ", delimited_words)
    delimited_words = _EMOTICON.sub(r"\n\1\2", delimited_words)
    return delimited_words[1:-1]


def normalize_arabic(words: str) -> str:
    """Remove diacritics, tatweel and elongation from `words`; unify alef, yeh, heh and kaf."""
    if not _ARABIC_CHARACTER.search(words):
        return words
    words = _ARABIC_DIACRITICS.sub("", words)
    words = _replace_characters(words, _ARABIC_CHARACTER_VARIANTS)
    return _ARABIC_ELONGATION.sub(_shorten_arabic_elongation, words)


def normalize_english(words: str) -> str:
    """Expand the contractions in lower-case `words`; remove possessive suffixes and elongation."""
    words = _transform_matching_lines(words, _LATIN_ELONGATION, _shorten_english_elongation)
    lines = [_expand_clitic(line) if "'" in line else line for line in words.split("\n")]
    return "\n".join(map(_EXPANSIONS.get, lines, lines, strict=True))


def _replace_characters(text: str, replacements: Mapping[str, str]) -> str:
    # Repeated str.replace is many times faster than str.translate on non-ASCII text.
    for character, replacement in replacements.items():
        text = text.replace(character, replacement)
    return text


def _transform_matching_lines(
    text: str, pattern: re.Pattern[str], transform: Callable[[str], str]
) -> str:
    """Apply `transform` to each line of `text` that contains `pattern`, skipping the others."""
    output_parts = []
    position = 0
    while match := pattern.search(text, position):
        line_start = text.rfind("\n", 0, match.start()) + 1
        line_end = text.find("\n", match.end())
        if line_end < 0:
            line_end = len(text)
        output_parts += [text[position:line_start], transform(text[line_start:line_end])]
        position = line_end
    return "".join([*output_parts, text[position:]])


def _normalize_unicode(word: str) -> str:
    word = _INVISIBLE.sub("", _replace_characters(word, _HOMOGLYPHS))
    starts = range(0, len(word), _NFKC_SLICE_LENGTH)
    slices = [word[start : start + _NFKC_SLICE_LENGTH] for start in starts]
    return "".join([unicodedata.normalize("NFKC", part) for part in slices])


def _shorten_arabic_elongation(elongation: re.Match[str]) -> str:
    letter = elongation[1]
    previous_character = elongation.string[max(elongation.start() - 1, 0) : elongation.start()]
    is_word_start = not previous_character.isalpha()
    if is_word_start and letter == "ه":  # Laughter.
        return "ههه"
    is_double_meem = is_word_start and letter == "م"  # As in ممتاز.
    is_double_lam = previous_character == "ا" and letter == "ل"  # As in الله.
    return letter * 2 if is_double_meem or is_double_lam else letter


def _shorten_english_elongation(word: str) -> str:
    if _ELONGATION_EXCEPTION.fullmatch(word):
        return word
    collapsed_form = _REPEATED_CHARACTER.sub(r"\1", word)
    return _WORD_BY_COLLAPSED_FORM.get(collapsed_form) or _LATIN_ELONGATION.sub(r"\1", word)


def _expand_clitic(word: str) -> str:
    """Expand the last clitic of `word`, unless `_EXPANSIONS` has the whole word."""
    host, _, clitic = word.rpartition("'")
    if word in _EXPANSIONS or clitic not in _CLITIC_EXPANSIONS or not host[-1:].isalnum():
        return word
    return _EXPANSIONS.get(host, host) + _CLITIC_EXPANSIONS[clitic]
