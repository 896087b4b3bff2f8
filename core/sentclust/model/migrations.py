"""Upgrading what a model of an earlier format stores."""

from collections.abc import Mapping
from typing import Any

from sentclust.config.pipeline import Pipeline


def migrate_pipeline(settings: Mapping[str, Any], model_format: int) -> Pipeline:
    """Return the pipeline for the `settings` of a model in `model_format`. It reads no preset."""
    for step in Pipeline.from_settings(settings).iter_steps():
        settings = step.method.migrate_settings(settings, model_format)
    return Pipeline.from_settings(settings)
