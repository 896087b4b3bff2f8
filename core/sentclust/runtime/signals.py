"""Terminating immediately on Ctrl-C without leaving temporary files behind."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

_TERMINATION_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


def restore_default_sigint() -> None:
    """Let Ctrl-C terminate the process. Python's handler would wait for a kernel to return."""
    # polars installs a handler on import that swallows the signal, so import it first.
    import polars  # noqa: F401

    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _raise_for_signal(signal_number: int, frame: object) -> NoReturn:
    raise KeyboardInterrupt if signal_number == signal.SIGINT else SystemExit(128 + signal_number)


@contextmanager
def raise_on_termination_signal() -> Iterator[None]:
    """Within the block, turn a signal that would terminate the process into an exception."""
    is_main_thread = threading.current_thread() is threading.main_thread()
    overridden_signals = [
        signal_number
        for signal_number in _TERMINATION_SIGNALS
        if is_main_thread and signal.getsignal(signal_number) == signal.SIG_DFL
    ]
    for signal_number in overridden_signals:
        signal.signal(signal_number, _raise_for_signal)
    try:
        yield
    finally:
        for signal_number in overridden_signals:
            signal.signal(signal_number, signal.SIG_DFL)
