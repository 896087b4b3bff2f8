"""Plugins registered at run time, and the declarations that the core reads from a method."""

import attrs
import numpy as np
import pytest

import sentclust
from sentclust import Clusterer, Clustering, Preset, SentclustError, UsageError, Weighting
from sentclust.config.resolve import resolve_pipeline
from sentclust.plugin.registry import get_registry


@pytest.fixture(autouse=True)
def isolated_registry():
    get_registry.cache_clear()
    yield
    get_registry.cache_clear()


@attrs.frozen
class Root(Weighting):
    """A power of the count."""

    power: float = sentclust.param(0.5, "The exponent.")

    def weigh(self, t):
        return t.tf**self.power


@attrs.frozen
class WordReader(Clusterer):
    """Reads and takes words, but does not score polarity."""

    reads_words = True
    takes_words = True

    def cluster(self, vectors, task):
        names = {index: sentclust.Name(group) for index, group in enumerate(task.words)}
        return Clustering(np.arange(len(vectors)) % task.k, names=names)


def test_registered_method_is_listed_and_usable(reviews):
    sentclust.register_method(Root, "root")
    assert "root" in [entry.name for entry in get_registry().list_entries("weighting")]
    result = sentclust.run(reviews, weight="root:power=2")
    assert result.pipeline.weight.method == Root(2.0)
    assert resolve_pipeline({"weight": Root()}).weight.name == "root"


def test_registering_again_replaces_the_class():
    replacement = attrs.frozen(type("Root", (Root,), {"__doc__": "A replacement."}))
    sentclust.register_method(Root, "root")
    assert type(resolve_pipeline({"weight": "root"}).weight.method) is Root
    sentclust.register_method(replacement, "root")
    assert type(resolve_pipeline({"weight": "root"}).weight.method) is replacement


@pytest.mark.parametrize(
    ("method_class", "name", "message"),
    [(Root, "bm25", "already has"), (Root(), "root", "not an instance"), (Root, "a:b", "letters")],
)
def test_rejects_invalid_registration(method_class, name, message):
    with pytest.raises(UsageError, match=message):
        sentclust.register_method(method_class, name)


def test_plugin_registered_with_manager_is_usable():
    class Plugin:
        @sentclust.hookimpl
        def sentclust_weighting(self):
            return Root

    sentclust.get_plugin_manager().register(Plugin(), "from-hook")
    assert resolve_pipeline({"weight": "from-hook"}).weight.method == Root()


def test_model_with_registered_method_needs_registration_to_load(reviews, tmp_path):
    sentclust.register_method(Root, "root")
    sentclust.run(reviews, weight="root").save(path := tmp_path / "model")
    assert sentclust.load(path).pipeline.weight.name == "root"
    get_registry.cache_clear()
    with pytest.raises(SentclustError, match="register_method"):
        sentclust.load(path)


@pytest.mark.parametrize(("priority", "expected"), [(0, "sentiment"), (1, "zzz")])
def test_preset_becomes_default_only_with_higher_priority(tmp_path, priority, expected):
    (path := tmp_path / "zzz.toml").write_text(f'[default]\nroles = ["text"]\n{priority = }')
    sentclust.get_plugin_manager().register(Preset(path), "zzz")
    assert resolve_pipeline({}).preset == expected


def test_third_party_clusterer_receives_any_word_groups(reviews, tmp_path):
    words = {"positive": ["great"], "negative": ["awful"]}
    result = sentclust.run(reviews, cluster=WordReader(), words=words, name="keywords")
    assert {cluster.name for cluster in result.clusters} == set(words)
    result.report(path := tmp_path / "report.html")
    assert "most negative" not in path.read_text("utf-8")
