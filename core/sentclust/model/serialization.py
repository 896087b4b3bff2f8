"""Saving and loading a model. The members of its archive are:

model.json                  format, version, the pipeline with every parameter, names, totals
terms.npy, spellings.npy    UTF-8 bytes, one term per line
df.npy, cf.npy              the corpus statistics
STAGE/NAME.npy              the state of `weight`, `normalize`, `cluster` and `detector`
topics/...                  the same again for the topic model, if there is one
"""

import json
import zipfile
import zlib
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from sentclust.config.pipeline import Pipeline
from sentclust.config.validation import validate_pipeline
from sentclust.data.arrays import State
from sentclust.data.aspects import AspectSet
from sentclust.data.clustering import Name
from sentclust.data.statistics import Statistics
from sentclust.errors import SentclustError, UsageError
from sentclust.io.values import replace_lone_surrogates
from sentclust.model.archive import (
    MAX_JSON_BYTES,
    encode_array,
    encode_strings,
    read_array,
    read_state,
    read_strings,
    validate_archive,
    write_archive,
)
from sentclust.model.baseline import Baseline
from sentclust.model.migrations import migrate_pipeline
from sentclust.model.model import FittedModel
from sentclust.pipeline.privacy import mask_skipped_terms
from sentclust.pipeline.vectorize import VectorizerState
from sentclust.plugin.registry import NO_DISTRIBUTION, get_registry

MODEL_FORMAT = 2
"""Format 2 adds the aspects and the baseline to format 1, so both are read alike."""

_CORRUPTION_ERRORS = (
    zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, AttributeError,
    RuntimeError, OverflowError,
)  # fmt: skip


def save_model(model: FittedModel, path: Path) -> None:
    """Atomically write `model` to `path`."""
    write_archive(path, dict(_iter_members(model, "")))


def _iter_members(model: FittedModel, prefix: str) -> Iterator[tuple[str, bytes]]:
    vectorizer, statistics = model.vectorizer, model.vectorizer.statistics
    terms, names = mask_skipped_terms(model.pipeline, vectorizer.terms, statistics, model.names)
    pipeline = attrs.evolve(model.pipeline, topics=None)
    manifest = {
        "format": MODEL_FORMAT,
        "sentclust": version("sentclust"),
        "pipeline": pipeline.to_settings(include_defaults=True),
        "distributions": _list_distributions(pipeline),
        "fitted_on": model.fitted_on,
        "numbers": model.numbers.tolist(),
        "names": [attrs.asdict(name) for name in names],
        "n_docs": statistics.n_docs,
        "total_length": statistics.total_length,
    }
    if model.aspects is not None:
        manifest["aspect_names"] = model.aspects.names
    if model.baseline is not None:
        manifest["baseline"] = attrs.asdict(model.baseline)
    yield f"{prefix}model.json", json.dumps(manifest, ensure_ascii=False).encode()
    arrays: State = {
        "df": statistics.df,
        "cf": statistics.cf,
        "terms": encode_strings(terms),
        # A spelling of a shared term can be unique to one document, and prediction needs none.
        "spellings": encode_strings(terms),
    }
    states = {
        "weight": vectorizer.weight,
        "normalize": vectorizer.normalize,
        "cluster": model.state,
        "detector": model.aspects.state if model.aspects else {},
    }
    for stage, state in states.items():
        arrays |= {f"{stage}/{key}": array for key, array in state.items()}
    for name, array in arrays.items():
        yield f"{prefix}{name}.npy", encode_array(name, array)
    if model.topics is not None:
        yield from _iter_members(model.topics, "topics/")


def _list_distributions(pipeline: Pipeline) -> dict[str, str]:
    """Map each method to its distribution, so that an error can name the one to install."""
    distributions = {}
    for step in pipeline.iter_steps():
        kind, name = step.plugin_key
        entries = [entry for entry in get_registry().list_entries(kind) if entry.name == name]
        if not entries:
            raise SentclustError(
                f"A model with {step} cannot be saved, because that is not an installed plugin. "
                "Give it an entry point and install it, or call sentclust.register_method."
            )
        distributions[f"{kind} {name}"] = entries[0].distribution
    return distributions


def load_model[M: FittedModel](path: Path, model_class: type[M]) -> M:
    """Read and validate the model file at `path`, as an instance of `model_class`."""
    try:
        with zipfile.ZipFile(path.expanduser()) as archive:
            validate_archive(archive, path)
            return _read_model(archive, "", path, model_class)
    except UsageError as error:
        raise SentclustError(f"{path} is incompatible with this sentclust. {error}") from error
    except OSError as error:
        raise SentclustError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except _CORRUPTION_ERRORS as error:
        raise SentclustError(
            f"{path} is not a sentclust model, or is truncated or damaged ({error}). "
            "Copy it again, or make one with `sentclust run --save`."
        ) from error


def _read_model[M: FittedModel](
    archive: zipfile.ZipFile, prefix: str, path: Path, model_class: type[M]
) -> M:
    with archive.open(f"{prefix}model.json") as member:
        manifest = json.loads(member.read(MAX_JSON_BYTES))
    pipeline = _read_pipeline(manifest, path)
    names = tuple(map(_read_name, manifest["names"]))
    if not names or sorted(manifest["numbers"]) != list(range(len(names))):
        raise ValueError(f"numbers must be a permutation of its {len(names)} names")
    fitted_on = manifest["fitted_on"]
    has_topics = not prefix and "topics/model.json" in archive.namelist()
    topics = _read_model(archive, "topics/", path, model_class) if has_topics else None
    model = model_class(
        pipeline=attrs.evolve(pipeline, topics=topics.pipeline if topics else None),
        vectorizer=_read_vectorizer(archive, prefix, manifest),
        state=read_state(archive, f"{prefix}cluster/"),
        numbers=np.array(manifest["numbers"], np.int64),
        names=names,
        fitted_on=fitted_on if isinstance(fitted_on, int) else _read_texts(fitted_on),
        topics=topics,
        aspects=_read_aspects(archive, prefix, manifest) if pipeline.aspects else None,
        baseline=Baseline(**manifest["baseline"]) if "baseline" in manifest else None,
    )
    if model.baseline is not None:
        topic_count = len(topics.names) if topics else 0
        model.baseline.validate_shape(len(names), topic_count, len(model.aspect_names))
    return model


def _read_aspects(archive: zipfile.ZipFile, prefix: str, manifest: dict[str, Any]) -> AspectSet:
    state = read_state(archive, f"{prefix}detector/")
    return AspectSet(_read_texts(manifest["aspect_names"]), state)


def _read_pipeline(manifest: dict[str, Any], path: Path) -> Pipeline:
    if manifest["format"] > MODEL_FORMAT:
        raise SentclustError(
            f"{path} has model format {manifest['format']}, and this sentclust reads up to "
            f"format {MODEL_FORMAT}. Upgrade sentclust."
        )
    for method, distribution in manifest["distributions"].items():
        kind, name = method.split(" ", 1)
        entries = get_registry().list_entries(kind)
        if not any(name in (entry.bare_name, entry.qualified_name) for entry in entries):
            remedy = f"Install the package {distribution}, which provides it"
            if distribution == NO_DISTRIBUTION:
                remedy = "Call sentclust.register_method for it first"
            raise SentclustError(f"{path} needs the {method}, which is not installed. {remedy}.")
    pipeline = migrate_pipeline(manifest["pipeline"], manifest["format"])
    validate_pipeline(pipeline)
    for step in pipeline.iter_steps():
        step.method.check_saved()
    return pipeline


def _read_name(stored: dict[str, Any]) -> Name:
    keywords, evidence = _read_texts(stored["keywords"]), _read_texts(stored["evidence"])
    return Name(
        replace_lone_surrogates(stored["text"]),
        keywords,
        stored["position"],
        stored["details"],
        evidence,
    )


def _read_texts(stored: list[str]) -> tuple[str, ...]:
    return tuple(map(replace_lone_surrogates, stored))


def _read_vectorizer(
    archive: zipfile.ZipFile, prefix: str, manifest: dict[str, Any]
) -> VectorizerState:
    df, cf = (read_array(archive, f"{prefix}{key}.npy") for key in ("df", "cf"))
    if df.ndim != 1 or df.shape != cf.shape or not df.dtype == cf.dtype == np.float64:
        raise ValueError(f"df and cf must be equal float64 vectors; got {df.shape} and {cf.shape}")
    n_docs, total_length = int(manifest["n_docs"]), float(manifest["total_length"])
    if not (n_docs > 0 and total_length > 0):
        raise ValueError(f"n_docs and total_length must be positive; got {n_docs}, {total_length}")
    terms = read_strings(archive, f"{prefix}terms.npy", len(df))
    if terms.n_unique() < len(terms):
        raise ValueError("terms.npy has a duplicate term")
    return VectorizerState(
        terms=terms,
        spellings=read_strings(archive, f"{prefix}spellings.npy", len(df)),
        statistics=Statistics(n_docs, total_length, df, cf),
        weight=read_state(archive, f"{prefix}weight/"),
        normalize=read_state(archive, f"{prefix}normalize/"),
    )
