"""Graded words and phrases."""

from functools import cache, lru_cache
from itertools import repeat
from pathlib import Path

import attrs
import numpy as np

from sentclust import Bools, Floats, Ints, Tokens
from sentclust_plugins.common.lexicon.clitics import find_base_form, mask_arabic_words
from sentclust_plugins.common.lexicon.constants import GRADE_EXPONENT
from sentclust_plugins.common.lexicon.roles import Role
from sentclust_plugins.common.lexicon.trie import Trie, build_edges


@attrs.frozen(eq=False)
class Lexicon:
    """A trie of entries, and the node of each of their words."""

    word_nodes: dict[str, int]
    trie: Trie

    @property
    def grades(self) -> Floats:
        """The grade of each node, from -5 to 5."""
        return self.trie.grades

    @property
    def roles(self) -> Ints:
        """The `Role` bits of each node."""
        return self.trie.roles

    @classmethod
    def from_table(cls, table: bytes) -> Lexicon:
        """Build the trie of `table`: lines of entry, grade and roles, by tabs. Later lines win."""
        import polars as pl

        schema = pl.Schema({"entry": pl.String, "grade": pl.Float32, "roles": pl.UInt32})
        rows = pl.read_csv(table, has_header=False, separator="\t", quote_char=None, schema=schema)
        phrases = rows["entry"].str.split(" ")
        words = phrases.explode()
        vocabulary = words.unique(maintain_order=True)
        word_ids = words.cast(pl.Enum(vocabulary)).to_physical().to_numpy().astype(np.int64) + 1
        lengths = phrases.list.len().to_numpy().astype(np.int64)
        entry_nodes, edges = build_edges(word_ids, lengths, len(vocabulary) + 1)
        node_count = len(vocabulary) + 1 + len(edges[-1])
        grades, roles = np.zeros(node_count, np.float32), np.zeros(node_count, np.uint32)
        grades[entry_nodes], roles[entry_nodes] = rows["grade"].to_numpy(), rows["roles"].to_numpy()
        is_entry = np.zeros(node_count, np.bool_)
        is_entry[entry_nodes] = True
        # These words are frequent and only measure scopes, so matching them would waste time.
        is_entry &= (grades != 0) | ~np.isin(roles, (Role.TRANSPARENT, Role.COORDINATOR))
        weights = grades * (np.abs(grades, dtype=np.float64) / 3) ** GRADE_EXPONENT
        word_nodes = dict(zip(vocabulary.to_list(), range(1, len(vocabulary) + 1), strict=True))
        return cls(word_nodes, Trie(grades, weights, roles, is_entry, *edges))

    def get_roles(self, word: str) -> int:
        """Return the `Role` bits of `word`, or 0 if it is unknown."""
        return int(self.roles[self.word_nodes.get(word, 0)])

    def look_up_vocabulary(self, tokens: Tokens) -> tuple[Ints, Bools]:
        """Return the node of each word of `tokens.vocabulary`, and whether a clitic negates it."""
        words = tokens.vocabulary_list
        nodes = np.fromiter(map(self.word_nodes.get, words, repeat(0)), np.int32, len(words))
        has_negating_clitic = np.zeros(len(words), np.bool_)
        for index in np.flatnonzero(mask_arabic_words(tokens) & (nodes == 0)).tolist():
            if base := find_base_form(words[index], self.word_nodes):
                nodes[index], has_negating_clitic[index] = self.word_nodes[base[0]], base[1]
        return nodes, has_negating_clitic


@cache
def read_default_table() -> bytes:
    """Return the lines that contrib/priors/build.py writes: entry, grade and roles, by tabs."""
    return Path(__file__).with_name("prior.tsv").read_bytes().partition(b"\n")[2]


@lru_cache(maxsize=4)
def parse_lexicon(table: bytes) -> Lexicon:
    """Return `Lexicon.from_table(table)`, memoized because each batch of `predict` needs it."""
    return Lexicon.from_table(table)


def load_default_lexicon() -> Lexicon:
    """Return the lexicon that ships with the package."""
    return parse_lexicon(read_default_table())
