"""Plugin discovery. Every method and preset is obtained by calling its pluggy hook.

Entry points are registered with the manager one at a time and on demand, because pluggy's own
loader imports all of them, stops at the first broken one, and lets one silently replace another.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import attrs
import pluggy

from sentclust.errors import SentclustError, UsageError, build_unknown_name_error
from sentclust.plugin import hookspecs
from sentclust.plugin.catalogue import Catalogue
from sentclust.plugin.markers import PROJECT_NAME, hookimpl
from sentclust.plugin.method import Method
from sentclust.plugin.params import Value
from sentclust.plugin.preset import Preset

BUILTIN_DISTRIBUTION = "sentclust"
NO_DISTRIBUTION = "registered in Python"
"""The `distribution` of a plugin that has no entry point."""

_ENTRY_POINT_PREFIX = "entry-point:"


@attrs.frozen
class Entry:
    """A listed plugin, which may or may not load."""

    kind: str
    name: str
    """The name that selects it: `distribution/name` if another plugin has the bare name."""
    distribution: str
    entry_point: EntryPoint | None = None
    plugin: object = None
    """The object registered with the manager, if there is no `entry_point`."""

    @property
    def bare_name(self) -> str:
        return self.entry_point.name if self.entry_point else self.name

    @property
    def qualified_name(self) -> str:
        return f"{self.distribution}/{self.bare_name}"


class Registry:
    """The installed plugins, and those registered with `manager` at run time."""

    def __init__(self) -> None:
        self.manager = pluggy.PluginManager(PROJECT_NAME)
        self.manager.add_hookspecs(hookspecs)
        self._loaded: dict[Entry, Any] = {}
        installed = entry_points()
        own_groups = {group for group in installed.groups if group.startswith("sentclust.")}
        unknown_groups = sorted(own_groups - {f"sentclust.{kind}" for kind in hookspecs.KINDS})
        self.misgrouped_entry_points = [
            entry_point for group in unknown_groups for entry_point in installed.select(group=group)
        ]
        # Cached, because each access to `name` parses the distribution's metadata file.
        get_distribution_name = cache(lambda distribution: str(distribution.name))
        self._installed_entries = {
            kind: _build_entries(
                kind,
                [
                    (get_distribution_name(entry_point.dist), entry_point)
                    for entry_point in installed.select(group=f"sentclust.{kind}")
                ],
            )
            for kind in hookspecs.KINDS
        }

    def list_entries(self, kind: str) -> list[Entry]:
        """Return the plugins of `kind`: the installed ones by name, then the registered ones."""
        if kind not in self._installed_entries:
            raise build_unknown_name_error("kind", kind, self._installed_entries)
        implementations = getattr(self.manager.hook, f"sentclust_{kind}").get_hookimpls()
        return self._installed_entries[kind] + [
            Entry(
                kind, item.plugin_name.removeprefix(f"{kind}:"), NO_DISTRIBUTION, None, item.plugin
            )
            for item in implementations
            if not item.plugin_name.startswith(_ENTRY_POINT_PREFIX)
        ]

    def find_entry(self, kind: str, name: str) -> Entry:
        """Return the entry of `kind` that `name`, or `distribution/name`, selects."""
        entries = self.list_entries(kind)
        for entry in entries:
            if name in (entry.name, entry.qualified_name):
                return entry
        if ambiguous_names := [entry.name for entry in entries if entry.bare_name == name]:
            choices = " or ".join(ambiguous_names)
            raise UsageError(f"Several plugins are called {name}: use {choices}.")
        for entry_point in self.misgrouped_entry_points:
            if entry_point.name == name:
                raise UsageError(explain_unknown_group(entry_point))
        raise build_unknown_name_error(kind, name, (entry.name for entry in entries))

    def load_entry(self, entry: Entry) -> Any:
        """Return the method class or preset that the hook of `entry` provides."""
        if entry not in self._loaded:
            try:
                with redirect_stdout(sys.stderr):  # A plugin's print must not corrupt `--json`.
                    self._loaded[entry] = self._call_hook(entry)
            except (Exception, SystemExit) as error:
                remedy = f"reinstall {entry.distribution}" if entry.entry_point else "remove it"
                raise SentclustError(
                    f"The {entry.kind} {entry.name} is broken ({type(error).__name__}: {error}). "
                    f"Repair or {remedy}."
                ) from error
        return self._loaded[entry]

    def load_all(self, kind: str) -> Iterator[tuple[Entry, Any]]:
        """Yield each entry of `kind` that is not broken, with what it provides."""
        for entry in self.list_entries(kind):
            with suppress(SentclustError):
                yield entry, self.load_entry(entry)

    def _call_hook(self, entry: Entry) -> Any:
        plugin = entry.entry_point.load() if entry.entry_point else entry.plugin
        if not self.manager.is_registered(plugin):
            plugin_name = f"{_ENTRY_POINT_PREFIX}{entry.kind}:{entry.qualified_name}"
            self.manager.register(plugin, plugin_name)
        other_plugins = self.manager.get_plugins() - {plugin}
        provided = self.manager.subset_hook_caller(f"sentclust_{entry.kind}", other_plugins)()
        if isinstance(provided, Preset):
            provided.get_default_rule()
        elif isinstance(provided, type) and issubclass(provided, Method):
            _validate_method_class(provided)
        elif not isinstance(provided, Catalogue):
            source = entry.entry_point.value if entry.entry_point else entry.name
            raise TypeError(f"{source} is not a {entry.kind}")
        return provided

    def find_method_entry(self, method: Method) -> Entry | None:
        """Return the entry that provides the class of `method`, importing no other plugin."""
        method_class = type(method)
        for entry in self.list_entries(method_class.kind):
            if (entry_point := entry.entry_point) is None:
                with suppress(SentclustError):
                    if self.load_entry(entry) is method_class:
                        return entry
            elif entry_point.attr == method_class.__name__ and (
                f"{method_class.__module__}.".startswith(f"{entry_point.module}.")
            ):
                return entry
        return None

    def describe_entry(self, entry: Entry) -> dict[str, Any]:
        """Return what `list-plugins` shows of `entry`."""
        summary, parameters, error_message = "", {}, None
        try:
            provided = self.load_entry(entry)
        except SentclustError as error:
            error_message = f"{type(error.__cause__).__name__}: {error.__cause__}"
        else:
            summary = provided.get_summary()
            is_method = entry.kind in hookspecs.METHOD_KINDS
            declarations = provided.get_parameters() if is_method else {}
            parameters = {
                name: {"default": item.default, "help": item.help, "allowed": item.allowed}
                for name, item in declarations.items()
            }
        return {
            "kind": entry.kind,
            "name": entry.name,
            "summary": summary,
            "distribution": entry.distribution,
            "parameters": parameters,
            "error": error_message,
        }


def _build_entries(kind: str, installed: list[tuple[str, EntryPoint]]) -> list[Entry]:
    """Name each (distribution, entry point). In a conflict, only a built-in keeps its bare name."""
    name_counts = Counter(entry_point.name for _, entry_point in installed)
    entries = []
    for distribution, entry_point in sorted(installed, key=lambda pair: (pair[1].name, pair[0])):
        name = entry_point.name
        if distribution != BUILTIN_DISTRIBUTION and name_counts[name] > 1:
            name = f"{distribution}/{name}"
        entries.append(Entry(kind, name, distribution, entry_point))
    return entries


def explain_unknown_group(entry_point: EntryPoint) -> str:
    """Return the message for one of the `misgrouped_entry_points`."""
    return (
        f"The plugin {entry_point.name} is in the entry-point group {entry_point.group}, which is "
        "not read. Put it in sentclust.KIND and reinstall it. "
        f"The kinds are: {', '.join(hookspecs.KINDS)}."
    )


def _validate_method_class(method_class: type[Method]) -> None:
    if any(isinstance(value, type(attrs.field())) for value in vars(method_class).values()):
        raise TypeError(f"{method_class.__name__} has parameters, so it needs @attrs.frozen")
    for name, parameter in method_class.get_parameters().items():
        if not isinstance(parameter.default, Value.__value__):
            raise TypeError(f"{name} needs a default that is a bool, int, float or str")
    method_class()  # Its validators must accept the defaults.


@cache
def get_registry() -> Registry:
    """Return the registry of this process."""
    return Registry()


def get_plugin_manager() -> pluggy.PluginManager:
    """Return the pluggy manager. A plugin registered with it is selected by its plugin name."""
    return get_registry().manager


def register_method(method_class: type[Method], name: str) -> None:
    """Make `method_class` available as `name` in this process, with no entry point.

    Registering a `name` again replaces the earlier class, as when a notebook cell is rerun. The
    name of an installed plugin of the same kind is refused.
    """
    is_method = isinstance(method_class, type) and issubclass(method_class, Method)
    if not is_method or not hasattr(method_class, "kind"):
        raise UsageError(
            f"method_class={method_class!r}: give a subclass of Weighting, Clusterer or another "
            "base class, not an instance."
        )
    if not isinstance(name, str) or not re.fullmatch(r"[\w.-]+", name):
        raise UsageError(f"name={name!r}: use only letters, digits, '-', '_' and '.'.")
    registry, kind = get_registry(), method_class.kind
    for entry in registry.list_entries(kind):
        if entry.entry_point and entry.bare_name == name:
            raise UsageError(f"{entry.distribution} already has a {kind} {name}: use another name.")
    try:
        _validate_method_class(method_class)
    except (TypeError, ValueError) as error:
        raise UsageError(f"Cannot register {name}: {error}.") from error
    # A provider class per name, because pluggy registers an object under one name only.
    provide_class = staticmethod(hookimpl(lambda: method_class))
    provider = type("Provider", (), {f"sentclust_{kind}": provide_class})
    plugin_name = f"{kind}:{name}"
    if registry.manager.has_plugin(plugin_name):
        registry.manager.unregister(name=plugin_name)
    registry.manager.register(provider, plugin_name)
