"""Warnings, notes, progress and stage timings of the current run."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

import attrs

type ProgressCallback = Callable[[int], None]
"""Called with the number of items completed since the previous call."""


class Display:
    """The destination of notes and progress. This base class prints notes and hides progress."""

    def show_note(self, message: str) -> None:
        print(message, file=sys.stderr)

    @contextmanager
    def track_progress(self, label: str, total: int | None) -> Iterator[ProgressCallback]:
        yield lambda completed_count: None


@attrs.frozen
class _NoteDisplay(Display):
    _target: Display
    _advance: ProgressCallback

    def show_note(self, message: str) -> None:
        self._target.show_note(message)

    @contextmanager
    def track_progress(self, label: str, total: int | None) -> Iterator[ProgressCallback]:
        self._advance(0)
        yield self._advance


@attrs.define
class Diagnostics:
    """The warnings of one run, and its seconds by stage."""

    warnings: list[str] = attrs.Factory(list)
    seconds: dict[str, float] = attrs.Factory(dict)


_DEFAULT_DISPLAY = Display()
_display = ContextVar("display", default=_DEFAULT_DISPLAY)
_diagnostics: ContextVar[Diagnostics | None] = ContextVar("diagnostics", default=None)


@contextmanager
def use_display(display: Display) -> Iterator[None]:
    """Send the notes and progress of the block to `display`."""
    with _display.set(display):
        yield


def hide_progress(advance: ProgressCallback) -> AbstractContextManager[None]:
    """Show the notes of the block, but send its progress to `advance`."""
    return use_display(_NoteDisplay(_display.get(), advance))


@contextmanager
def record_diagnostics(diagnostics: Diagnostics) -> Iterator[None]:
    """Collect the warnings and stage timings of the block in `diagnostics`."""
    with _diagnostics.set(diagnostics):
        yield


def warn(message: str) -> None:
    """Add `message` to the warnings of the result. A repeated message is kept once."""
    diagnostics = _diagnostics.get()
    if diagnostics is not None and message not in diagnostics.warnings:
        diagnostics.warnings.append(message)


def note(message: str) -> None:
    """Show `message` immediately, for example to explain a download."""
    _display.get().show_note(message)


def progress(label: str, total: int | None = None) -> AbstractContextManager[ProgressCallback]:
    """Show progress toward `total` items: `with progress("Tagging", n) as advance: advance(1)`."""
    return _display.get().track_progress(label, total)


@contextmanager
def time_stage(name: str) -> Iterator[None]:
    """Show the stage `name` as running, and add the block's duration to its timing."""
    with progress(name):
        start_time = time.perf_counter()
        yield
        elapsed = time.perf_counter() - start_time
    if (diagnostics := _diagnostics.get()) is not None:
        diagnostics.seconds[name] = diagnostics.seconds.get(name, 0.0) + elapsed
