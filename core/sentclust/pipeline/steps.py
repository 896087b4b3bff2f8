"""Calling a method, with timing and error attribution."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from sentclust.config.step import Step
from sentclust.errors import SentclustError
from sentclust.plugin.evaluator import Evaluator
from sentclust.plugin.filter import ColumnFilter
from sentclust.plugin.method import Method
from sentclust.plugin.namer import Namer
from sentclust.runtime.diagnostics import time_stage
from sentclust.runtime.threads import get_thread_count


def can_overlap(steps: Iterable[Step[Any]]) -> bool:
    """Return whether `steps` may process batches in the background.

    A method that needs an extra is slow enough to need its progress bar, so it stays in front.
    """
    # Only fitting calls a column filter, a namer or an evaluator.
    methods = [step.method for step in steps]
    return get_thread_count() > 1 and all(
        isinstance(method, ColumnFilter | Namer | Evaluator)
        or (method.is_thread_safe and method.extra is None)
        for method in methods
    )


@contextmanager
def execute_step[M: Method](step: Step[M], stage_name: str) -> Iterator[M]:
    """Yield the prepared method of `step`, and time the block as `stage_name`.

    An unexpected exception in the block becomes a `SentclustError` that names the method.
    """
    try:
        with time_stage("load"):
            step.method.prepare()
        with time_stage(stage_name):
            yield step.method
    except SentclustError, MemoryError:
        raise
    except Exception as error:
        raise SentclustError(
            f"The {step.method.kind} {step.name} failed ({type(error).__name__}: {error}). "
            "Try another, or report this to its author."
        ) from error
