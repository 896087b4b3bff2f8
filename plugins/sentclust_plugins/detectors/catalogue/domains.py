"""Reading the domain files of catalogues. docs/guide/aspects.md describes the format."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import Any

import attrs

from sentclust import SentclustError
from sentclust_plugins.common.text.spelling import normalize

GENERAL_DOMAIN = "general"
"""The domain that always applies."""
LANGUAGES = ("en", "ar")

_SEPARATOR = re.compile("[,،]")
_NAME_CONJUNCTION = re.compile(" and | و(?=ال)")
_WORD_JOINERS = str.maketrans(dict.fromkeys('-/_+#&.?!()"*:;@$%', " "))
_ARABIC_ARTICLE = re.compile(r"(?m)^ال(?=...)")


class Role(IntEnum):
    """What a term says about its aspect. The lower-case names are the keys in a domain file."""

    TERMS = 0
    """It names the aspect."""
    NEGATIVE = 1
    POSITIVE = 2
    WEAK = 3
    """It suggests the aspect, and counts only where no other term is near."""
    BROAD = 4
    """It names the aspect, unless another aspect is said of it: `the room was dirty`."""
    HEAD = 5
    """It is a word of the aspect's name. A domain file lists it under `terms`."""
    NEGATIVE_MODIFIERS = 6
    """It is a complaint beside a term of this aspect only: `high`, for a price."""
    POSITIVE_MODIFIERS = 7


@attrs.frozen
class AspectDefinition:
    """One aspect of a domain. `terms` are normalized."""

    name: str
    arabic_name: str
    terms: Mapping[str, Role]
    modifiers: Mapping[str, int]
    """The polarity, -1 or 1, of each modifier."""
    replaces: tuple[str, ...]
    """The general aspects whose terms belong to this one in its domain."""


def normalize_terms(terms: Iterable[str]) -> list[str]:
    """Return `terms` as the tokenizer spells them, without Arabic articles. Some may be empty."""
    # `normalize` takes a word per line, so a comma on its own line separates the terms.
    words = " , ".join(term.replace(",", " ") for term in terms).translate(_WORD_JOINERS).split()
    normalized = normalize(_ARABIC_ARTICLE.sub("", "\n".join(words)))
    return [term.strip() for term in normalized.replace("\n", " ").split(",")]


def list_head_terms(*names: str) -> set[str]:
    """Return the normalized `names`, their words, and their singulars."""
    phrases = [part for name in names for part in _NAME_CONJUNCTION.split(name)]
    terms = normalize_terms([*phrases, *" ".join(phrases).split()])
    return {*terms, *(term.removesuffix("s") for term in terms)}


def _parse_terms(table: Mapping[str, str]) -> list[str]:
    """Return the terms of every language in `table`, which maps languages to comma lists."""
    listed = ",".join(table.get(language, "") for language in LANGUAGES)
    return list(filter(None, normalize_terms(_SEPARATOR.split(listed))))


class Domain:
    """One domain file. Choosing domains needs only the header, so the aspects are parsed lazily."""

    def __init__(self, path: Path) -> None:
        self.name, self._path = path.stem, path
        with self._translate_errors():
            header, *self._sections = f"\n{path.read_text('utf-8')}".split("\n[[aspects]]")
            self._header = tomllib.loads(header)

    def get_terms(self, key: str) -> list[str]:
        """Return the header's `cues`, `subjects` or `ignore` terms."""
        with self._translate_errors():
            return _parse_terms(self._header.get(key, {}))

    @property
    def omitted_aspects(self) -> list[str]:
        """The general aspects that do not apply in this domain."""
        return list(self._header.get("omits", ()))

    def parse_aspects(self, is_selected: Callable[[str], bool] = bool) -> list[AspectDefinition]:
        """Return the aspects whose source text passes `is_selected`."""
        with self._translate_errors():
            return [
                _parse_aspect(tomllib.loads(text)) for text in filter(is_selected, self._sections)
            ]

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise SentclustError(
                f"The catalogue file {self._path} is invalid ({type(error).__name__}: {error}). "
                "Correct it, or uninstall its package."
            ) from error


def _parse_aspect(table: Mapping[str, Any]) -> AspectDefinition:
    listed = [
        (term, role)
        for role in Role
        for language in LANGUAGES
        for term in _SEPARATOR.split(table.get(language, {}).get(role.name.lower(), ""))
    ]
    terms: dict[str, Role] = {}
    modifiers: dict[str, int] = {}
    for term, (_, role) in zip(normalize_terms(term for term, _ in listed), listed, strict=True):
        if term and role >= Role.NEGATIVE_MODIFIERS:
            modifiers[term] = -1 if role == Role.NEGATIVE_MODIFIERS else 1
        elif term:
            terms.setdefault(term, role)
    name, arabic_name = table["name"], table.get("arabic_name", table["name"])
    for head in list_head_terms(name, arabic_name):
        if terms.get(head) == Role.TERMS:
            terms[head] = Role.HEAD
    return AspectDefinition(name, arabic_name, terms, modifiers, tuple(table.get("replaces", ())))


def load_domains(directories: Iterable[Path]) -> list[Domain]:
    """Return the domains of the catalogues in `directories`, sorted by name."""
    paths = [path for directory in directories for path in directory.glob("*.toml")]
    return [Domain(path) for path in sorted(paths, key=lambda path: path.stem)]
