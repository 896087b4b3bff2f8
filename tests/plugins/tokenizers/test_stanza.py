"""The `stanza` tokenizer, through a real pipeline of toy models."""

import hashlib
import json
import shutil
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import polars as pl
import pytest

import sentclust
from sentclust import Gap, SentclustError, Tag
from sentclust.testing import check
from sentclust_plugins.common import disk_cache
from sentclust_plugins.common.torch_threads import limit_torch_threads
from sentclust_plugins.tokenizers.stanza import (
    Stanza,
    _build_tokens,
    _extract_sentences,
    _split_passages,
)
from support import stanza_models

stanza = pytest.importorskip("stanza")

ENGLISH = "The film wasn't very good. the room was really bad."
ARABIC = "وكان الأكل جميلا جدا."


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    with limit_torch_threads(
        1
    ):  # On a busy machine, threads spend their time waiting for each other.
        return stanza_models.build_models(tmp_path_factory.mktemp("stanza"))


@pytest.fixture(autouse=True)
def isolated_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_cache, "get_cache_directory", lambda: tmp_path / "cache")


@pytest.fixture
def tokenizer(models):
    return Stanza(folder=str(models))


@pytest.fixture
def batches(monkeypatch):
    """The lists of texts that reach a real pipeline."""
    recorded_batches, bulk_process = [], stanza.Pipeline.bulk_process

    def record_batch(self, texts, *arguments):
        recorded_batches.append(texts)
        return bulk_process(self, texts, *arguments)

    monkeypatch.setattr(stanza.Pipeline, "bulk_process", record_batch)
    return recorded_batches


def tag_texts(tokenizer, *texts):
    tokens = tokenizer.tokenize(pl.Series(texts, dtype=pl.String), tags=True)
    tags = iter(tokens.tags)
    return [" ".join(f"{w}/{Tag(next(tags)).name}" for w in words) for words in tokens.to_lists()]


def test_normalizes_english_like_mixed_tokenizer(tokenizer):
    assert tag_texts(tokenizer, ENGLISH) == [
        "the/DET film/NOUN was/AUX not/PART very/ADV good/ADJ "
        "the/DET room/NOUN was/AUX really/ADV bad/ADJ"
    ]
    gaps = tokenizer.tokenize(pl.Series([ENGLISH])).gaps
    assert (gaps == Gap.SENTENCE).nonzero()[0].tolist() == [0, 6]


def test_removes_diacritics_before_splitting_clitics(tokenizer):
    expected = "و/CCONJ كان/AUX الاكل/NOUN جميلا/ADJ جدا/ADV"
    assert tag_texts(tokenizer, ARABIC, "وَكَانَ الأَكْلُ جَمِيـــلًا جِدًّا.") == [expected, expected]
    assert "الأكل" in tokenizer.tokenize(pl.Series([ARABIC])).spellings


def test_routes_each_sentence_by_language(tokenizer):
    english, arabic, both = tag_texts(tokenizer, ENGLISH, ARABIC, f"{ARABIC} {ENGLISH}")
    assert both == f"{arabic} {english}"
    assert list(_split_passages("اشتريت iPhone أمس. 5. Good. Very good")) == [
        ("ar", "اشتريت iPhone أمس. 5."),
        ("en", "Good. Very good"),
    ]


def test_keeps_row_alignment_for_empty_and_unusual_documents(tokenizer):
    long = "ab" * 200
    texts = ["", " \n\n ", "<br />", "...", long, "the <b>film</b> was very good.\n\n", "\x00"]
    expected = [[], [], [], [], [long], ["the", "film", "was", "very", "good"], []]
    assert tokenizer.tokenize(pl.Series(texts), tags=True).to_lists() == expected
    assert tag_texts(tokenizer, "") == [""]
    assert tag_texts(tokenizer) == []


def test_batches_only_uncached_texts(tokenizer, batches):
    other = "the food was very bad."
    first = tag_texts(tokenizer, ENGLISH, other, ENGLISH)
    assert batches == [[other, ENGLISH]]
    assert tag_texts(tokenizer, other, "the food was very good.")[0] == first[1]
    assert batches[1:] == [["the food was very good."]]


def test_caches_tagged_and_untagged_results_separately(tokenizer):
    assert tokenizer.tokenize(pl.Series([ENGLISH])).tags is None
    assert "good/ADJ" in tag_texts(tokenizer, ENGLISH)[0]


def test_changed_model_invalidates_cache(models, tmp_path, batches):
    copy = shutil.copytree(models, tmp_path / "copy")
    before = tag_texts(Stanza(folder=str(copy)), ENGLISH)
    shutil.copyfile(copy / "ar/pos/toy.pt", copy / "en/pos/toy.pt")
    assert tag_texts(Stanza(folder=str(copy)), ENGLISH) != before
    assert len(batches) == 2


def test_expands_contractions_that_stanza_splits():
    text = "I can't, it's John's"
    pieces = [("I", "PRON"), ("ca", "AUX"), ("n't", "PART"), (",", "PUNCT"), ("it", "PRON")]
    pieces += [("'s", "AUX"), ("John", "PROPN"), ("'s", "PART")]
    words, end = [], 0
    for number, (word, tag) in enumerate(pieces, 1):
        start = text.index(word, end)
        end = start + len(word)
        words.append(
            {"id": number, "text": word, "upos": tag, "start_char": start, "end_char": end}
        )
    tokens = _build_tokens(iter([_extract_sentences(stanza.Document([words], text))]))
    assert tokens.to_lists() == [["i", "can", "not", "it", "is", "john"]]
    assert " ".join(Tag(tag).name for tag in tokens.tags) == "PRON AUX PART PRON AUX PROPN"
    assert tokens.gaps.tolist() == [Gap.SENTENCE, 0, 0, Gap.CLAUSE, 0, 0]


def test_adj_adv_runs_on_both_languages_without_the_network(models, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it used the network"))
    texts = [ENGLISH, "the food was very good.", ARABIC, "كان الفندق سيئا جدا."]
    settings = {"tokenizer": Stanza(folder=str(models)), "filter": "adj-adv", "preset": "plain"}
    result = sentclust.run(texts, **settings)
    terms = set(result.fit.vectors.counts.terms) - {"not"}
    assert terms == {"very", "good", "really", "bad", "جميلا", "سيئا", "جدا"}
    assert result.labels[0] == result.labels[1] != result.labels[2] == result.labels[3]


def test_does_not_download_into_configured_directory(tmp_path):
    with pytest.raises(SentclustError, match="has no Arabic models"):
        Stanza(folder=str(tmp_path / "none")).split(ARABIC)
    assert not (tmp_path / "none").exists()


@pytest.fixture
def model_server(models, tmp_path, monkeypatch):
    """Stanza's own downloader, pointed at a local server of the toy models."""
    served_directory, requests = shutil.copytree(models, tmp_path / "served"), []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(Handler, directory=served_directory)
    ) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        resources = json.loads((served_directory / "resources.json").read_text())
        for file in served_directory.glob("*/*/toy.pt"):
            entry = resources[file.parts[-3]][file.parts[-2]]["toy"]
            entry["md5"] = hashlib.md5(file.read_bytes()).hexdigest()
        resources["url"] = url + "/{lang}/{filename}"
        (served_directory / "resources_toy.json").write_text(json.dumps(resources))
        monkeypatch.setattr(stanza.resources.common, "DEFAULT_RESOURCES_URL", url)
        monkeypatch.setattr(stanza.resources.common, "DEFAULT_RESOURCES_VERSION", "toy")
        monkeypatch.setattr(stanza.resources.common, "DEFAULT_MODEL_DIR", str(tmp_path / "home"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield served_directory, requests
        server.shutdown()


def test_downloads_models_once_with_note(model_server, capsys):
    _, requests = model_server
    assert "جميلا/ADJ" in tag_texts(Stanza(), ARABIC)[0]
    assert "Downloading Stanza's Arabic models" in capsys.readouterr().err
    assert sorted(requests)[:-1] == ["/ar/mwt/toy.pt", "/ar/pos/toy.pt", "/ar/tokenize/toy.pt"]
    requests.clear()
    assert "سيئا/ADJ" in tag_texts(Stanza(), "كان الفندق سيئا جدا.")[0]
    assert not requests


def test_reports_failed_download_and_retries(model_server):
    served_directory, _ = model_server
    (served_directory / "en/pos/toy.pt").rename(served_directory / "moved")
    with pytest.raises(SentclustError, match="could not download the English models"):
        tag_texts(Stanza(), ENGLISH)
    (served_directory / "moved").rename(served_directory / "en/pos/toy.pt")
    assert "good/ADJ" in tag_texts(Stanza(), ENGLISH)[0]


def test_load_error_does_not_suggest_unsafe_unpickling(models, tmp_path, capfd):
    import torch

    copy = shutil.copytree(models, tmp_path / "copy")
    torch.save({"model": Gap.CLAUSE}, copy / "en/tokenize/toy.pt")  # Not loadable as weights only.
    with pytest.raises(SentclustError, match="could not load the English models") as caught:
        Stanza(folder=str(copy)).split(ENGLISH)
    assert "weights_only" not in str(caught.value) + "".join(capfd.readouterr())


def test_passes_conformance_check(tokenizer):
    check(tokenizer)


def test_ignores_urls_and_handles_when_routing():
    text = "جميل جدا @somebody_else https://example.org/AbCdEfGhIj"
    assert list(_split_passages(text)) == [("ar", text)]
