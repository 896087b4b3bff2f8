"""Resolving an encoder's name to a directory, with a download from the model hub if necessary."""

from pathlib import Path

from sentclust import SentclustError, note
from sentclust_plugins.common.embeddings.model_directory import (
    CONFIG_FILE,
    MODEL_FILES,
    MODULES_FILE,
    PROMPT_CONFIG_FILE,
    REQUIRED_FILES,
    ModelDirectory,
)

DEFAULT_ENGLISH = "intfloat/e5-small-v2@ffb93f3bd4047442299a41ebb6fa998a38507c52"
DEFAULT_MULTILINGUAL = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    "@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
TOPIC_ENGLISH = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
# These repositories get their pinned commit also when they are named without a revision.
_PINNED_REVISIONS = dict(
    name.split("@") for name in (DEFAULT_ENGLISH, DEFAULT_MULTILINGUAL, TOPIC_ENGLISH)
)
_CONNECT_TIMEOUT_SECONDS = 60


def resolve_model_directory(name: str) -> ModelDirectory:
    """Return the files of `name`: a directory, a hub repository or `repository@revision`."""
    return ModelDirectory(name, find_cached_model(name) or _download_model(name))


def is_pinned_model(name: str) -> bool:
    """Return whether `name` is one of the project's encoders at its pinned revision."""
    return _split_revision(name) in _PINNED_REVISIONS.items()


def find_cached_model(name: str) -> Path | None:
    """Return the directory of the encoder `name`, or None if it would need a download."""
    if (path := Path(name).expanduser()).is_dir():
        return path
    return _find_pinned_snapshot(name) or _find_snapshot(name)


def _find_pinned_snapshot(name: str) -> Path | None:
    """Look up the pinned encoder `name` by the documented layout of the hub's cache.

    Importing the hub's client takes 0.3 s, which is a quarter of a run whose vectors are cached.
    """
    from huggingface_hub.constants import HF_HUB_CACHE

    if not is_pinned_model(name):
        return None
    repository, commit = _split_revision(name)
    path = Path(HF_HUB_CACHE, f"models--{repository.replace('/', '--')}", "snapshots", commit)
    expected_files = set(MODEL_FILES) - {PROMPT_CONFIG_FILE}  # No pinned encoder sets a prompt.
    return path if all((path / file_name).is_file() for file_name in expected_files) else None


def _find_snapshot(name: str) -> Path | None:
    import huggingface_hub as hub
    from huggingface_hub import errors

    repository, revision = _split_revision(name)
    try:
        # This compares the cached files with the repository's file listing, if that is cached too.
        path = Path(
            hub.snapshot_download(
                repository,
                revision=revision,
                allow_patterns=list(MODEL_FILES),
                local_files_only=True,
            )
        )
        # Transformers downloads a model without the listing and without its pooling configuration.
        if not all((path / file_name).is_file() for file_name in (*REQUIRED_FILES, MODULES_FILE)):
            hub.get_cached_repo_tree(repository, revision=revision)
    except (
        errors.HFValidationError,
        errors.LocalEntryNotFoundError,
        errors.CachedRepoTreeNotFoundError,
    ):
        return None
    return path


def _split_revision(name: str) -> tuple[str, str]:
    repository, _, revision = name.partition("@")
    return repository, revision or _PINNED_REVISIONS.get(repository, "main")


def _download_model(name: str) -> Path:
    import huggingface_hub as hub
    from huggingface_hub.errors import HFValidationError

    repository, revision = _split_revision(name)
    try:
        url = hub.hf_hub_url(repository, CONFIG_FILE, revision=revision)
        note(f"Downloading the encoder {repository!r} from the model hub. This happens once.")
        # With no network a download retries for minutes, whereas this request fails at once.
        hub.get_hf_file_metadata(url, timeout=_CONNECT_TIMEOUT_SECONDS)
        # The weights are nearly all of the download, so one connection is enough.
        path = hub.snapshot_download(
            repository, revision=revision, allow_patterns=list(MODEL_FILES), max_workers=1
        )
    except HFValidationError:
        raise SentclustError(f"The encoder {name!r} is not a directory. Check the path.") from None
    except Exception as error:  # The hub client's exceptions have no common base class.
        raise SentclustError(
            f"The encoder {name!r} is not a directory, and its download from the model hub failed "
            f"({type(error).__name__}). Check the name, the revision and the connection."
        ) from None
    return Path(path)
