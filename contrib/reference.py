"""Write docs/reference/methods.md from the built-in plugins, and cli.md from the help texts.

python contrib/reference.py
"""

import argparse
import inspect
import tomllib
from collections.abc import Iterator
from pathlib import Path

from sentclust import Catalogue, Method, Preset
from sentclust.cli import build_parser
from sentclust.config.pipeline import STAGES
from sentclust.plugin.hookspecs import KINDS
from sentclust.plugin.registry import BUILTIN_DISTRIBUTION, get_registry

REFERENCE_DIRECTORY = Path(__file__).parents[1] / "docs" / "reference"
MARKER = "<!-- From here on, contrib/reference.py writes this page. -->\n"
FLAGS_BY_KIND = {kind: flag for flag, kind in STAGES.items()} | {"catalogue": "aspects auto"}
"""The flag that uses each kind of plugin. The other kinds have a flag of their own name."""


def describe_plugins() -> Iterator[str]:
    """Yield the Markdown blocks of every built-in plugin, by kind."""
    registry = get_registry()
    for kind in KINDS:
        yield f"## {kind.capitalize()}s (`--{FLAGS_BY_KIND.get(kind, kind)}`)"
        for entry in registry.list_entries(kind):
            if entry.distribution != BUILTIN_DISTRIBUTION:
                continue
            yield f"### `{entry.name}`"
            match plugin := registry.load_entry(entry):
                case Preset():
                    yield from _describe_preset(plugin)
                case Catalogue():
                    yield from _describe_catalogue(plugin)
                case _:
                    yield from _describe_method(plugin)


def _describe_preset(preset: Preset) -> Iterator[str]:
    yield preset.get_summary()
    rows = []
    for key, value in preset.get_settings().items():
        if isinstance(value, list):
            value = " ".join(value) or "none"
        if not isinstance(value, dict):
            rows.append([key, f"`{value}`"])
    yield _format_table(["Setting", "Value"], rows)


def _describe_catalogue(catalogue: Catalogue) -> Iterator[str]:
    yield catalogue.get_summary()
    rows = []
    for path in sorted(catalogue.directory.glob("*.toml")):
        aspects = tomllib.loads(path.read_text("utf-8")).get("aspects", [])
        rows.append([f"`{path.stem}`", ", ".join(aspect["name"] for aspect in aspects)])
    yield _format_table(["Domain", "Aspects"], rows)


def _describe_method(method: type[Method]) -> Iterator[str]:
    yield inspect.cleandoc(method.__doc__ or "")
    if method.extra is not None:
        yield f"Needs the extra `{method.extra.name}`."
    if parameters := method.get_parameters():
        rows = [
            [f"`{name}`", f"`{parameter.default!r}`", parameter.allowed, parameter.help]
            for name, parameter in parameters.items()
        ]
        yield _format_table(["Parameter", "Default", "Allowed", "Meaning"], rows)


def describe_commands() -> Iterator[str]:
    """Yield a table of arguments for each command; argparse's layout varies by Python version."""
    actions = build_parser()._actions
    (subparsers,) = (action for action in actions if isinstance(action, argparse._SubParsersAction))
    for name, parser in subparsers.choices.items():
        yield f"## `sentclust {name}`"
        yield parser.description or ""
        rows = [_describe_argument(action) for action in parser._actions if action.dest != "help"]
        yield _format_table(["Argument", "Meaning"], rows)


def _describe_argument(action: argparse.Action) -> list[str]:
    usage = f"{', '.join(action.option_strings)} {action.metavar or ''}".strip()
    return [f"`{usage}`", action.help or ""]


def _format_table(headings: list[str], rows: list[list[str]]) -> str:
    lines = []
    for cells in (headings, ["---"] * len(headings), *rows):
        escaped_cells = (cell.replace("|", "\\|") for cell in cells)
        lines.append(f"| {' | '.join(escaped_cells)} |")
    return "\n".join(lines)


def render_pages() -> dict[Path, str]:
    """Return each page's expected text: its own text up to `MARKER`, then the generated blocks."""
    pages = {}
    for name, blocks in (("methods.md", describe_plugins()), ("cli.md", describe_commands())):
        path = REFERENCE_DIRECTORY / name
        introduction = path.read_text("utf-8").partition(MARKER)[0]
        pages[path] = introduction + MARKER + "\n" + "\n\n".join(blocks) + "\n"
    return pages


if __name__ == "__main__":
    for page_path, text in render_pages().items():
        page_path.write_text(text, "utf-8")
