"""Build the polarity lexicon from the lists beside this file.

python contrib/priors/build.py
"""

from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

import polars as pl

from sentclust_plugins.common.lexicon.clitics import find_base_form
from sentclust_plugins.common.lexicon.roles import SKIPPED_ROLES, Role
from sentclust_plugins.tokenizers.mixed import Mixed

LIST_DIRECTORY = Path(__file__).with_name("lists")
OUTPUT_DIRECTORY = Path(__file__).parents[2] / "plugins/sentclust_plugins/common/lexicon"
PROVENANCE = "Model-labelled; written by contrib/priors/build.py."

INFLECTION_FACTOR = 0.75
ARABIC_NEGATIVE_FACTOR = 1.2
"""Courtesies and prayers put positive words even in a complaint, so blame counts for more."""
DEFAULT_GRADES = {Role.NEGATOR: -1.0, Role.AFFLICTION: -1.0, Role.REQUEST: -1.0}
"""The grade of an entry that has one of these roles and is in no graded list."""
SEVERE_DOMAINS, SEVERE_GRADE = ("war", "crime"), -2.0
"""The afflictions of these domains are blame by themselves, unless they are the subject."""
PHRASE_LISTS = ("slang", "idioms", "events", "verdicts")

type Entries = dict[str, tuple[float, int]]


def read_list(name: str) -> Iterator[tuple[str, str]]:
    """Yield the first field of each line of the list `name` with each phrase on that line."""
    for line in (LIST_DIRECTORY / f"{name}.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            head, *patterns = line.split()
            for pattern in patterns:
                if name == "emoji":
                    yield head, pattern
                else:
                    slots = [slot.split("|") for slot in pattern.split("_")]
                    yield from ((head, " ".join(words)) for words in product(*slots))


def read_graded(name: str, roles: int = 0) -> Entries:
    """Return the entries of the graded list `name`, each with `roles`."""
    return {text: (float(grade), roles) for grade, text in read_list(name)}


def read_phrases(language: str) -> Entries:
    """Return the severe afflictions and the entries of the `PHRASE_LISTS` of `language`."""
    afflictions = read_list(f"{language}-afflictions")
    entries = {text: (SEVERE_GRADE, 0) for domain, text in afflictions if domain in SEVERE_DOMAINS}
    for kind in PHRASE_LISTS:
        entries |= read_graded(f"{language}-{kind}")
    return entries


def inflect_word(word: str) -> list[str]:
    """Return the regular forms of the English `word`. Most are not words, and never match."""
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return [word[:-1] + ending for ending in ("ies", "ied", "ily", "iness", "iest")]
    stem = word.removesuffix("e")
    plural = word + ("es" if word.endswith(("s", "sh", "ch", "x")) else "s")
    adverb = stem[:-1] + "ly" if word.endswith("ble") else word + "ly"
    return [plural, adverb, stem + "ed", stem + "ing", stem + "est", word + "ness"]


def read_english() -> Entries:
    """Return the graded English entries, with the inflections of the opinion words."""
    opinions = read_graded("english-society", Role.OPINION)
    opinions |= read_graded("english-opinions", Role.OPINION)
    inflected = {
        form: (INFLECTION_FACTOR * grade, roles)
        for word, (grade, roles) in opinions.items()
        if word.isalpha() and abs(grade) > 1 and not word.endswith(("ed", "ing", "ly", "est"))
        for form in inflect_word(word)
    }
    return inflected | read_phrases("english") | opinions | read_graded("english-cues")


def read_arabic() -> Entries:
    """Return the graded Arabic entries, with the forms in which a particle is joined on."""
    entries = read_phrases("arabic")
    for name in ("arabizi", "arabic-society", "arabic-opinions"):
        entries |= read_graded(name, Role.OPINION)
    entries |= read_graded("arabic-cues")
    joined = {
        text.replace(" ", "", 1): entry
        for text, entry in entries.items()
        if text.startswith(("ما ", "لا ", "مش ", "يا ")) and entry[0]
    }
    return {
        text: (grade * (ARABIC_NEGATIVE_FACTOR if grade < 0 else 1), roles)
        for text, (grade, roles) in (joined | entries).items()
    }


def read_roles() -> dict[str, int]:
    """Return the role bits of each entry of the ungraded lists, as the tokenizer spells it."""
    pairs = list(read_list("grammar"))
    for language in ("english", "arabic"):
        pairs += read_list(f"{language}-markers")
        pairs += (("affliction", text) for _, text in read_list(f"{language}-afflictions"))
    roles: dict[str, int] = {}
    for (head, _), words in zip(pairs, tokenize_texts([text for _, text in pairs]), strict=True):
        for name in head.upper().split("+"):
            roles[" ".join(words)] = roles.get(" ".join(words), 0) | Role[name]
    return roles


def tokenize_texts(texts: list[str]) -> list[list[str]]:
    return Mixed().tokenize(pl.Series(texts), tags=False).to_lists()


def remove_skipped_words(words: list[str], roles: dict[str, int]) -> str | None:
    """Return the phrase `words` as matching sees it, or None if too little of it is left."""
    kept = [word for word in words if not roles.get(word, 0) & SKIPPED_ROLES]
    # A phrase reduced to one word would grade every use of that word.
    return " ".join(kept) if kept and len(kept) >= min(len(words), 2) else None


def infer_grade(text: str, bits: int, entries: Entries) -> float:
    """Return the grade of the marker `text`, which has the roles `bits` and is not in `entries`."""
    if bits & (Role.REMOVER | Role.REMOVED):
        # A phrase replaces its words, so `is much better` must keep the grade of `much better`.
        words = text.split()
        parts = (
            " ".join(words[start:stop]) for start, stop in combinations(range(len(words) + 1), 2)
        )
        return max(0.0, *(entries.get(part, (0.0, 0))[0] for part in parts))
    return next((grade for role, grade in DEFAULT_GRADES.items() if bits & role), 0.0)


def build_entries() -> Entries:
    """Return every entry, as the tokenizer spells it. Later lists overrule earlier ones."""
    graded = read_english() | read_arabic() | read_graded("emoji", Role.OPINION | Role.EMOJI)
    roles = read_roles()
    entries: Entries = {}
    for words, entry in zip(tokenize_texts(list(graded)), graded.values(), strict=True):
        if len(words) > 1 and any(roles.get(word, 0) & Role.BOOSTER for word in words):
            raise ValueError(f"{' '.join(words)}: matching skips boosters; leave them out.")
        if text := remove_skipped_words(words, roles):
            entries[text] = entry
    for phrase, bits in roles.items():
        if text := (remove_skipped_words(phrase.split(), roles) if " " in phrase else phrase):
            grade, other_bits = entries.get(text) or (infer_grade(text, bits, entries), 0)
            entries[text] = (grade, bits | other_bits)
    for text, (grade, bits) in entries.items():
        # The negator inside such praise also governs what follows: `no trouble with leaks`.
        if grade > 0 and roles.get(text.partition(" ")[0], 0) & Role.NEGATOR:
            entries[text] = (grade, bits | Role.REMOVER)
    return entries | inherit_base_forms(entries)


def inherit_base_forms(entries: Entries) -> Entries:
    """Return the entry of its base form for each Arabic word that `entries` has only in phrases.

    Matching strips clitics only from unknown words, so a phrase would otherwise hide such a word.
    """
    words = {word for text in entries for word in text.split() if not word.isascii()}
    bases = {word: find_base_form(word, entries) for word in words - entries.keys()}
    return {
        word: entries[base[0]]
        for word, base in bases.items()
        if base and not base[1] and not entries[base[0]][1] & (SKIPPED_ROLES | Role.FOREIGN)
    }


def build_non_answers() -> list[str]:
    """Return the whole texts that give no opinion, as the tokenizer spells them."""
    names = ("english-non-answers", "arabic-non-answers")
    texts = [text for name in names for _, text in read_list(name)]
    return sorted({" ".join(words) for words in tokenize_texts(texts)})


def format_files() -> dict[str, str]:
    """Return the content of each generated file in `OUTPUT_DIRECTORY`, by name."""
    entries = sorted(build_entries().items())
    rows = "".join(f"{text}\t{grade:.2g}\t{roles:d}\n" for text, (grade, roles) in entries)
    non_answers = "".join(f"{text}\n" for text in build_non_answers())
    return {
        "prior.tsv": f"# Entry, grade, roles. {PROVENANCE}\n{rows}",
        "non_answers.txt": f"# Whole texts that give no opinion. {PROVENANCE}\n{non_answers}",
    }


if __name__ == "__main__":
    for file_name, content in format_files().items():
        (OUTPUT_DIRECTORY / file_name).write_text(content, "utf-8")
