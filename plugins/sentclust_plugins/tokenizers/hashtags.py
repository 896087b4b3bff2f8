"""Social-media syntax: a joined hashtag stands for its words, and a handle for none."""

import re

from sentclust_plugins.tokenizers.tagger import load_tag_lexicon

# Each pattern starts with a literal character, which makes the search many times faster.
_HASHTAG = re.compile(r"#(?<![\w&/]#)([A-Za-z][A-Za-z0-9]{3,59})(?![\w;'’])")
_HANDLE = re.compile(r"@(?<![\w.+/-]@)[A-Za-z_][A-Za-z0-9_]{1,29}(?!\w|\.\w)(?:['’]s\b)?")
_CASED_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_SHORT_WORDS = "a i am at be do go in is it me my no of on so to up we"
"""The word list has many abbreviations of one or two letters, with which anything would split."""
_MAX_WORD_LENGTH = 15


def expand_social_syntax(text: str) -> str:
    """Return `text` with each joined hashtag split by spaces, and without handles."""
    return _HASHTAG.sub(_replace_hashtag, _HANDLE.sub(" ", text))


def _replace_hashtag(match: re.Match[str]) -> str:
    return f"#{split_hashtag(match[1])}"


def split_hashtag(tag: str) -> str:
    """Return `tag` split at its changes of case or, if it has one case, into the fewest words."""
    if not tag.islower() and not tag.isupper():
        return " ".join(_CASED_WORD.findall(tag))
    letters = tag.lower()
    # `splits[stop]` is the best split of `letters[:stop]`.
    splits: dict[int, list[str]] = {0: []}
    for stop in range(1, len(letters) + 1):
        starts = range(max(stop - _MAX_WORD_LENGTH, 0), stop)
        candidates = [
            [*splits[start], tag[start:stop]]
            for start in starts
            if start in splits and _is_word(letters[start:stop])
        ]
        if candidates:
            splits[stop] = min(candidates, key=len)
    return " ".join(splits.get(len(letters), [tag]))


def _is_word(letters: str) -> bool:
    if len(letters) <= 2:
        return letters in _SHORT_WORDS.split()
    return letters.islower() and letters in load_tag_lexicon()
