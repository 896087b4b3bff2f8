"""Terminal output. Users' text is escaped, and progress goes to standard error."""

import json
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from sentclust.runtime.diagnostics import Display, ProgressCallback, use_display

if TYPE_CHECKING:
    from rich.console import Console, RenderableType
    from rich.table import Table

_LOG_INTERVAL_SECONDS = 10
_REDIRECTED_WIDTH = 110

# Control characters, and the direction overrides that would reorder the rest of a line.
_CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def escape_control_characters(text: str) -> str:
    """Return `text` on one line, with its control characters written as escape sequences."""
    return _CONTROL_CHARACTER.sub(
        lambda match: " " if match[0].isspace() else ascii(match[0])[1:-1], text
    )


def create_console(stderr: bool = False) -> Console:
    """Return a console that does not interpret markup or emoji codes in strings."""
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _REDIRECTED_WIDTH
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def create_table(*headings: str, numeric: tuple[str, ...] = ()) -> Table:
    """Return an empty table with `headings`. Those also in `numeric` are right-aligned."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="bold")
    for heading in headings:
        is_numeric = heading in numeric
        table.add_column(
            escape_control_characters(heading),
            justify="right" if is_numeric else "left",
            no_wrap=is_numeric,
            overflow="fold",
        )
    return table


def print_blocks(*blocks: RenderableType) -> None:
    """Print `blocks` to standard output, separated by blank lines."""
    console = create_console()
    with console.capture() as captured:
        for block in blocks:
            console.print(block)
            console.print()
    print("\n".join(line.rstrip() for line in captured.get().rstrip().split("\n")))


def _escape_json_character(match: re.Match[str]) -> str:
    return match[0] if match[0] == "\n" else f"\\u{ord(match[0]):04x}"


def print_json(value: Any) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False)
    print(_CONTROL_CHARACTER.sub(_escape_json_character, text))


def print_message(kind: str, message: str) -> None:
    """Print `message` as one line on standard error. `kind` is `error`, `warning` or `note`."""
    label = f"{kind}:"
    if sys.stderr.isatty():
        from rich.text import Text

        style = {"error": "bold red", "warning": "yellow"}.get(kind, "dim")
        create_console(stderr=True).print(
            Text.assemble((label, style), " ", escape_control_characters(message)), soft_wrap=True
        )
    else:
        print(label, escape_control_characters(message), file=sys.stderr)


def print_outcome(
    summary: dict[str, Any] | list[RenderableType],
    warnings: Iterable[str],
    written_paths: Iterable[str | None],
) -> None:
    """End a command: print its `summary` as JSON or blocks, its `warnings` and its files."""
    if isinstance(summary, dict):
        print_json(summary)
    else:
        print_blocks(*summary)
    for warning in warnings:
        print_message("warning", warning)
    for path in filter(None, written_paths):
        print_message("note", f"Wrote {path}.")


class _LogDisplay(Display):
    """For redirected output: prints a progress line at intervals."""

    def show_note(self, message: str) -> None:
        print_message("note", message)

    @contextmanager
    def track_progress(self, label: str, total: int | None) -> Iterator[ProgressCallback]:
        completed_count, last_log_time = 0, time.monotonic()

        def advance_progress(increment: int) -> None:
            nonlocal completed_count, last_log_time
            completed_count += increment
            if time.monotonic() - last_log_time > _LOG_INTERVAL_SECONDS:
                last_log_time = time.monotonic()
                suffix = f" of {total:,}" if total else ""
                print_message("progress", f"{label}: {completed_count:,}{suffix}")

        yield advance_progress


class _ProgressBarDisplay(_LogDisplay):
    """For a terminal: shows a live bar for each running task."""

    def __init__(self) -> None:
        from rich import progress

        console = create_console(stderr=True)
        # Ctrl-C ends the process at once, which must not leave the cursor hidden.
        console.show_cursor = lambda show=True: False  # type: ignore[method-assign]
        self.bars = progress.Progress(
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=console,
            transient=True,
            redirect_stdout=False,
        )

    def show_note(self, message: str) -> None:
        self.bars.console.print(
            f"note: {escape_control_characters(message)}", style="dim", soft_wrap=True
        )

    @contextmanager
    def track_progress(self, label: str, total: int | None) -> Iterator[ProgressCallback]:
        task = self.bars.add_task(escape_control_characters(label), total=total)
        try:
            yield lambda increment: self.bars.advance(task, increment)
        finally:
            self.bars.remove_task(task)


@contextmanager
def show_progress() -> Iterator[None]:
    """Show the notes and progress of the block on standard error."""
    if sys.stderr.isatty():
        display = _ProgressBarDisplay()
        with display.bars, use_display(display):
            yield
    else:
        with use_display(_LogDisplay()):
            yield
