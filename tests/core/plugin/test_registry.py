"""Plugins: how they arrive, what happens to broken ones, and the rules between core and plugins."""

import ast
import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import sentclust
import sentclust_plugins
from sentclust.plugin.hookspecs import KINDS, METHOD_KINDS
from sentclust.plugin.registry import Registry, get_registry
from support.distributions import install


def list_weightings(cli, env=None):
    return {
        p["name"]: p for p in json.loads(cli("list-plugins", "weighting", "--json", env=env).stdout)
    }


def test_every_method_is_loaded_through_its_hook():
    registry, calls = Registry(), []
    registry.manager.add_hookcall_monitoring(
        lambda *_: None, lambda outcome, hook, *_: calls.append((hook, outcome.get_result()))
    )
    for kind in KINDS:
        assert registry.list_entries(kind)
        for entry in registry.list_entries(kind):
            provided = registry.load_entry(entry)
            assert calls.pop() == (f"sentclust_{kind}", provided)


@pytest.mark.skipif(not find_spec("sentclust_pl2"), reason="contrib/sentclust-pl2 is not installed")
def test_the_example_plugin_is_listed_and_runs(cli):
    assert list_weightings(cli)["pl2"]["distribution"] == "sentclust-pl2"
    result = json.loads(cli("run", "--weight", "pl2:c=2", "--json").stdout)
    assert result["pipeline"]["weight"] == "pl2:c=2.0"


def test_entry_lookup_does_not_match_module_prefix():
    tf = get_registry().load_entry(get_registry().find_entry("weighting", "tf"))
    other = type("TF", (sentclust.Weighting,), {"__module__": f"{tf.__module__}2"})
    assert get_registry().find_method_entry(tf()).name == "tf"
    assert get_registry().find_method_entry(other()) is None


def test_broken_plugins_are_listed_and_isolated(cli, tmp_path):
    install(tmp_path, "raises", "[sentclust.weighting]\naa = raises:X", "raise SystemExit('no')")
    install(tmp_path, "typo", "[sentclust.weighting]\nab = typo:X", "def (")
    entries = "[sentclust.weighting]\nroot = fine:Root\nac = json:loads\ncrashes = fine:Crashes"
    env = install(tmp_path, "fine", entries)
    plugins = list_weightings(cli, env)
    assert plugins["aa"]["error"] == "SystemExit: no"
    assert plugins["ab"]["error"].startswith("SyntaxError")
    assert "not a weighting" in plugins["ac"]["error"]
    assert plugins["root"]["error"] is plugins["dph"]["error"] is None
    assert json.loads(cli("run", "--weight", "root", "--json", env=env).stdout)["documents"] == 60
    for name, message in (("ab", "reinstall typo"), ("crashes", "crashes failed (KeyError")):
        failed = cli("run", "--weight", name, env=env)
        assert failed.returncode == 1
        assert message in failed.stderr


MISTAKES = """
import attrs
from pathlib import Path
from sentclust import Preset, Weighting, param

class Bare(Weighting):
    power: float = param(1.0, "Exponent.")

@attrs.frozen
class Required(Weighting):
    power: float

both, typo = (Preset(Path(__file__).with_name(f"{name}.toml")) for name in ("both", "typo"))
"""


def test_reports_plugin_declaration_errors(cli, tmp_path):
    entries = "[sentclust.weighting]\nbare = lab:Bare\nrequired = lab:Required\n"
    entries += "[sentclust.weight]\nlost = lab:Bare\n[sentclust.preset]\ntypo = lab:typo"
    env = install(tmp_path, "lab", entries, MISTAKES)
    (tmp_path / "typo.toml").write_text('weighting = "bm25"')
    plugins = list_weightings(cli, env)
    assert "needs @attrs.frozen" in plugins["bare"]["error"]
    assert "power needs a default" in plugins["required"]["error"]
    for command in (["list-plugins"], ["run", "--weight", "lost"]):
        assert "group sentclust.weight, which is not read" in cli(*command, env=env).stderr
    assert "Did you mean weight?" in cli("run", "--preset", "typo", env=env).stderr


def test_preset_can_enable_topics(cli, tmp_path):
    env = install(tmp_path, "lab", "[sentclust.preset]\nboth = lab:both", MISTAKES)
    (tmp_path / "both.toml").write_text("topics = 3")
    result = json.loads(cli("run", "--preset", "both", "--json", env=env).stdout)
    assert result["pipeline"]["topics"]["k"] == 3


def test_name_conflict_does_not_shadow_plugin(cli, tmp_path):
    install(tmp_path, "one", "[sentclust.weighting]\ndph = one:Root\nroot = one:Root")
    env = install(tmp_path, "two", "[sentclust.weighting]\nroot = two:Root")
    plugins = list_weightings(cli, env)
    assert plugins["dph"]["distribution"] == "sentclust"
    assert plugins["one/dph"]["summary"] == "The square root of the count."
    assert "use one/root or two/root" in cli("run", "--weight", "root", env=env).stderr
    assert cli("run", "--weight", "one/dph", env=env).returncode == 0


def test_a_model_names_the_package_of_a_missing_plugin(cli, tmp_path):
    (site := tmp_path / "site").mkdir()
    env = install(site, "fine", "[sentclust.weighting]\nroot = fine:Root")
    assert cli("run", "--weight", "root", "--save", "model", env=env).returncode == 0
    (tmp_path / "new.txt").write_text("great\n")
    failed = cli("predict", "model", "new.txt", "-o", "out.csv")
    assert failed.returncode == 1
    assert "needs the weighting root" in failed.stderr
    assert "package fine" in failed.stderr


@pytest.mark.parametrize("arguments", [["--help"], ["run", "--help"], ["list-plugins"]])
def test_help_and_listing_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "sentclust", *arguments]
    log = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    imported = {line.split("|")[-1].strip().split(".")[0] for line in log.splitlines()}
    assert "pluggy" in imported
    assert not imported & {"scipy", "sklearn", "numba", "polars", "torch"}


def iter_nodes(package):
    for path in Path(package.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            yield path, node


def iter_imports(package):
    for path, node in iter_nodes(package):
        if isinstance(node, ast.Import):
            yield from ((path, alias.name, None) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((path, node.module or "", alias.name) for alias in node.names)


def test_the_core_names_no_method():
    names = {e.name for kind in METHOD_KINDS for e in get_registry().list_entries(kind)}
    # Ordinary words that the core uses in their own sense: a geometry, a field, a statistic,
    # a kind of score.
    names -= {"none", "cosine", "topics", "keywords", "mean", "polarity"}
    strings = (
        (path, node.value) for path, node in iter_nodes(sentclust) if isinstance(node, ast.Constant)
    )
    homonyms = {("quotes.py", "probability"), ("labels.py", "mixed")}  # A column and a class label.
    assert {(path.name, value) for path, value in strings if value in names} <= homonyms


def test_built_in_plugins_use_only_public_names():
    used = [i for i in iter_imports(sentclust_plugins) if i[1].split(".")[0] == "sentclust"]
    assert used
    assert not [i for i in used if i[1] != "sentclust" or i[2] not in sentclust.__all__]
