"""Locating, downloading and loading Stanza's models."""

from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sentclust import SentclustError, note

_LANGUAGE_NAMES = {"en": "English", "ar": "Arabic"}
# Stanza adds `mwt`, which separates clitics, if the language's package has it.
_PROCESSORS = "tokenize,pos"


def resolve_model_directory(configured_path: str, language: str) -> Path:
    """Return the directory with the models for `language`.

    A non-empty `configured_path` is only read. Otherwise Stanza's default directory is used, and
    missing models are downloaded into it.
    """
    from stanza.resources.common import DEFAULT_MODEL_DIR

    directory = Path(configured_path or DEFAULT_MODEL_DIR).expanduser()
    if not list_model_files(directory, language):
        if configured_path:
            raise SentclustError(
                f"stanza: the directory {configured_path!r} has no {_LANGUAGE_NAMES[language]} "
                f"models. Fill it with stanza.download({language!r}, model_dir=PATH), or omit "
                "the parameter folder."
            )
        _download_models(directory, language)
    return directory


def list_model_files(directory: Path, language: str) -> list[Path]:
    """Return the model files for `language` in `directory`, or [] if one is missing."""
    from stanza.resources import common

    if not (directory / "resources.json").is_file():
        return []
    resources = common.load_resources_json(str(directory))
    if language not in resources:
        return []
    defaults = resources[language]["packages"]["default"]
    processors = {name: defaults[name] for name in ("tokenize", "mwt", "pos") if name in defaults}
    models = common.maintain_processor_list(
        resources, language, None, processors, maybe_add_mwt=False
    )
    dependencies = common.flatten_processor_list(
        common.add_dependencies(resources, language, models)
    )
    files = [directory / language / processor / f"{name}.pt" for processor, name in dependencies]
    return sorted(files) if all(file.is_file() for file in files) else []


def _download_models(directory: Path, language: str) -> None:
    import stanza
    from stanza.resources import common

    index_url = f"{common.DEFAULT_RESOURCES_URL}/resources_{common.DEFAULT_RESOURCES_VERSION}.json"
    name = _LANGUAGE_NAMES[language]
    note(f"Downloading Stanza's {name} models to {directory}. This happens once.")
    directory.mkdir(parents=True, exist_ok=True)
    # A failed download leaves the server's error page under the model's name, hence the staging.
    with TemporaryDirectory(dir=directory) as staging_directory:
        try:
            # Stanza would fetch this itself, but with no timeout.
            response = common.requests.get(index_url, timeout=30)
            response.raise_for_status()
            Path(staging_directory, "resources.json").write_bytes(response.content)
            stanza.download(
                language,
                staging_directory,
                processors=_PROCESSORS,
                logging_level="ERROR",
                download_json=False,
            )
        except Exception as error:  # Two HTTP clients and a checksum, with no common base class.
            raise SentclustError(
                f"stanza: could not download the {name} models ({type(error).__name__}). Check the "
                "connection and the disk, or copy them from elsewhere and use stanza:folder=PATH."
            ) from None
        staged_models = list(Path(staging_directory).glob("*/*/*.pt"))
        for file in [*staged_models, Path(staging_directory, "resources.json")]:
            target = directory / file.relative_to(staging_directory)
            target.parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)


@lru_cache(maxsize=2)
def load_pipeline(directory: Path, language: str, model_key: bytes) -> Any:
    """Return the pipeline for `language`, on the GPU if any. A new `model_key` reloads it."""
    import stanza

    try:
        # With any other download method, each pipeline would first send a request to GitHub.
        return stanza.Pipeline(
            language,
            str(directory),
            processors=_PROCESSORS,
            download_method=None,
            logging_level="ERROR",
        )
    except Exception as error:
        # PyTorch's message is omitted: it suggests unrestricted unpickling, which can run code.
        raise SentclustError(
            f"stanza: could not load the {_LANGUAGE_NAMES[language]} models in {directory} "
            f"({type(error).__name__}). Check that torch is older than 2.16, as "
            'pip install ".[stanza]" ensures, or else delete the models and download them again.'
        ) from None
