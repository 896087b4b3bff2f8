"""Every installed method passes `sentclust.testing`, and faulty ones do not."""

import attrs
import numpy as np
import pytest

from sentclust import Clusterer, Clustering, TokenFilter, Tokenizer, Weighting, param
from sentclust.plugin.hookspecs import METHOD_KINDS
from sentclust.plugin.registry import get_registry
from sentclust.testing import check

ENTRIES = [entry for kind in METHOD_KINDS for entry in get_registry().list_entries(kind)]


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: f"{entry.kind}-{entry.name}")
def test_conforms(entry):
    method = get_registry().load_entry(entry)
    if method.extra is not None:
        pytest.skip("checked with its models, beside the other tests of its extra")
    check(method)


@attrs.frozen
class Undocumented(Weighting):
    def weigh(self, t):
        return t.tf


@attrs.frozen
class UndeclaredSigned(Weighting):
    """Negative without saying so."""

    def weigh(self, t):
        return t.tf - 1.5


@attrs.frozen
class BatchDependent(Weighting):
    """Depends on the other documents of the batch."""

    def weigh(self, t):
        return t.tf / t.tf.max()


@attrs.frozen
class Infinite(Weighting):
    """Divides by zero."""

    def weigh(self, t):
        return 1 / (t.tf - 1)


@attrs.frozen
class Unseeded(Clusterer):
    """Ignores the seed."""

    def cluster(self, vectors, task):
        return Clustering(np.random.default_rng().integers(task.k, size=len(vectors)))


@attrs.frozen
class MutatesVectors(Clusterer):
    """Changes shared vectors."""

    def cluster(self, vectors, task):
        vectors.unit.sparse.data[:] *= 2
        return Clustering(np.arange(len(vectors)) % task.k)


@attrs.frozen
class AlwaysTwo(Clusterer):
    """Ignores k."""

    def cluster(self, vectors, task):
        return Clustering(np.arange(len(vectors)) % 2)


@attrs.frozen
class IntegerDefault(Weighting):
    """Would refuse power=0.5."""

    power: float = param(1, "Exponent.")

    def weigh(self, t):
        return t.tf**self.power


@attrs.frozen
class EmptyWords(Tokenizer):
    """Finds an empty word in an empty text."""

    def split(self, text):
        return text.split(" ")


@attrs.frozen
class MutatesTokens(TokenFilter):
    """Changes shared tokens."""

    def apply(self, tokens):
        words = tokens.vocabulary.to_list()
        if "good" in words and "great" in words:
            tokens.ids[tokens.ids == words.index("good")] = words.index("great")
        return tokens


@pytest.mark.parametrize(
    ("method", "rule"),
    [
        (Undocumented, "docstring"),
        (UndeclaredSigned, "signed"),
        (BatchDependent, "same vector alone"),
        (Infinite, "not finite"),
        (Unseeded, "second call"),
        (MutatesVectors, "must not change the vectors"),
        (IntegerDefault, "written as 1.0"),
        (EmptyWords, "none of them empty"),
        (MutatesTokens, "must not change"),
        (AlwaysTwo, "every k"),
    ],
)
def test_check_names_violated_rule(method, rule):
    with pytest.raises(AssertionError, match=rule):
        check(method)
