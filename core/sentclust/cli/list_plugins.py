"""List the installed methods and presets."""

import argparse
from typing import Any

from sentclust.cli import terminal
from sentclust.cli.terminal import escape_control_characters
from sentclust.config.pipeline import STAGES
from sentclust.config.step import format_value
from sentclust.plugin.hookspecs import KINDS
from sentclust.plugin.registry import BUILTIN_DISTRIBUTION, explain_unknown_group, get_registry

type Description = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", nargs="?", metavar="KIND", help=f"one of: {', '.join(KINDS)}")
    parser.add_argument("--json", action="store_true", help="print a JSON list")


def execute_command(arguments: argparse.Namespace) -> None:
    registry = get_registry()
    kinds = KINDS if arguments.kind is None else [STAGES.get(arguments.kind, arguments.kind)]
    plugins_by_kind = {
        kind: list(map(registry.describe_entry, registry.list_entries(kind))) for kind in kinds
    }
    if arguments.json:
        terminal.print_json([plugin for plugins in plugins_by_kind.values() for plugin in plugins])
    else:
        _print_listing(plugins_by_kind)
    for entry_point in registry.misgrouped_entry_points:
        terminal.print_message("warning", explain_unknown_group(entry_point))


def _print_listing(plugins_by_kind: dict[str, list[Description]]) -> None:
    """Print one styled text. Laying out a rich table would double the command's run time."""
    from rich.text import Text

    flags = {kind: stage for stage, kind in STAGES.items()}
    names = [plugin["name"] for plugins in plugins_by_kind.values() for plugin in plugins]
    name_width = max(map(len, names), default=0)
    is_detailed = len(plugins_by_kind) == 1
    text = Text()
    for kind, plugins in plugins_by_kind.items():
        flag = "--aspects auto" if kind == "catalogue" else f"--{flags.get(kind, kind)}"
        text.append(f"{kind} ({flag})\n", "bold")
        for plugin in plugins:
            text.append(f"  {escape_control_characters(plugin['name']):<{name_width}}  ", "cyan")
            for index, (line, style) in enumerate(_format_plugin(plugin, is_detailed)):
                indent = " " * (name_width + 4) if index else ""
                text.append(f"{indent}{escape_control_characters(line)}\n", style)
        text.append("\n")
    terminal.create_console().print(text[:-1], end="", soft_wrap=True)


def _format_plugin(plugin: Description, is_detailed: bool) -> list[tuple[str, str]]:
    """Return the (line, style) pairs for `plugin`. `is_detailed` adds each parameter's help."""
    distribution = plugin["distribution"]
    origin = "" if distribution == BUILTIN_DISTRIBUTION else f" [{distribution}]"
    if plugin["error"]:
        return [(f"broken: {plugin['error']}{origin}", "red")]
    lines, parameters = [(plugin["summary"] + origin, "")], plugin["parameters"]
    defaults = [f"{name}={format_value(item['default'])}" for name, item in parameters.items()]
    if is_detailed:
        for default, parameter in zip(defaults, parameters.values(), strict=True):
            lines.append((f"{default}  {parameter['help']} ({parameter['allowed']})", "dim"))
    elif parameters:
        lines.append((",".join(defaults), "dim"))
    return lines
