"""The command line. A module per command, each of which only parses and prints."""

import argparse
import gc
import io
import os
import signal
import sys
from typing import NoReturn

from sentclust.errors import SentclustError, UsageError
from sentclust.runtime.signals import restore_default_sigint


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message.rstrip('.')}. See `{self.prog} --help`.")


class _VersionAction(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("sentclust", version("sentclust"))
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    from sentclust.cli import grid, list_plugins, predict, run

    parser = _Parser(
        prog="sentclust",
        description="Group English and Arabic text by sentiment or topic, with no labelled data.",
        epilog="Try `sentclust run` on the bundled sample, then `sentclust run reviews.csv`.",
    )
    parser.add_argument(
        "--version", action=_VersionAction, nargs=0, help="show the version and exit"
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in (run, predict, grid, list_plugins):
        name = module.__name__.rpartition(".")[2].replace("_", "-")
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(execute=module.execute_command, parser=command)
    return parser


def main() -> int:
    """Run the command in `sys.argv`. Exit status 2 is a usage error, and 1 a failed run."""
    _configure_process()
    try:
        parser = build_parser()
        arguments = _parse_arguments(parser)
        if "execute" not in arguments:
            parser.print_help()
            return 2
        if "jobs" in arguments:  # Only the commands that compute have --jobs.
            _limit_library_threads(arguments.jobs)
            restore_default_sigint()
        arguments.execute(arguments)
        sys.stdout.flush()
        return 0
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        if os.environ.get("SENTCLUST_DEBUG"):
            raise
        from sentclust.cli.terminal import print_message

        print_message("error", _format_error(error))
        return error.exit_code if isinstance(error, SentclustError) else 1
    finally:
        gc.freeze()  # Skips the final garbage collection over numba's and polars' objects.


def _parse_arguments(parser: argparse.ArgumentParser) -> argparse.Namespace:
    arguments, remaining = parser.parse_known_args()
    # argparse takes the inputs only up to the first flag.
    if "inputs" in arguments and not any(
        word.startswith("-") and word != "-" for word in remaining
    ):
        arguments.inputs += remaining
    elif remaining:
        getattr(arguments, "parser", parser).error(f"unrecognized arguments: {' '.join(remaining)}")
    return arguments


def _configure_process() -> None:
    # During start-up there is nothing to clean up, and a KeyboardInterrupt inside an import can
    # be printed or converted to an ImportError.
    signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    gc.set_threshold(1_000_000)  # Imports make many objects and no garbage.
    sys.setswitchinterval(0.001)  # A thread that returns from a kernel waits this long for the GIL.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def _limit_library_threads(jobs: int | None) -> None:
    if jobs is not None and jobs > 0:
        from threadpoolctl import threadpool_limits

        thread_count = min(jobs, os.process_cpu_count() or 1)
        threadpool_limits(thread_count)  # For numpy. Later imports read the variables.
        for variable in ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
            os.environ[variable] = str(thread_count)


def _format_error(error: Exception) -> str:
    if isinstance(error, SentclustError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Out of memory. Use fewer documents, a smaller -k, or --filter min-df."
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'}: {error.strerror or error}. Fix that and run again."
    return (
        f"Unexpected {type(error).__name__}: {error}. This is a fault in sentclust or a plugin; "
        "run again with SENTCLUST_DEBUG=1 and report what it prints."
    )
