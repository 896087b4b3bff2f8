"""Every example in the README and docs runs, and the generated pages are current."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sentclust.config.resolve import read_config, resolve_pipeline
from sentclust.plugin.hookspecs import METHOD_KINDS
from sentclust.plugin.registry import BUILTIN_DISTRIBUTION, get_registry
from support.paths import ROOT, SAMPLES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FILE_NAME = re.compile(r"# ([\w/.-]+\.\w+)\n")


def extract_code_blocks(page):
    return re.findall(r"^```(sh|python|toml)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.skipif(sys.platform == "win32", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize(
    "page", [page for page in PAGES if extract_code_blocks(page)], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path):
    """A block that opens with a file's name is that file. Python blocks make one program."""
    for sample in SAMPLES.glob("*.csv"):
        shutil.copy(sample, tmp_path)
    site = tmp_path / "site"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "PYTHONPATH": str(site), "PIP_TARGET": str(site)}
    env |= {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}  # pip reads 0 as "no isolation".
    commands, program = [], []
    for language, code in extract_code_blocks(page):
        if named := FILE_NAME.match(code):
            (tmp_path / named[1]).parent.mkdir(exist_ok=True)
            (tmp_path / named[1]).write_text(code, "utf-8")
        elif language == "python":
            program.append(code)
        elif language == "toml" and "[datasets]" not in code:
            (tmp_path / "config.toml").write_text(code, "utf-8")
            resolve_pipeline(read_config(tmp_path / "config.toml"))
        elif language == "sh" and "-m venv" not in code:  # CI runs those two.
            commands.append(["sh", "-ec", code])
    for command in [*commands, [sys.executable, "-c", "\n".join(program)]]:
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_generated_pages_are_current():
    for page, text in runpy.run_path(str(ROOT / "contrib" / "reference.py"))[
        "render_pages"
    ]().items():
        assert page.read_text("utf-8") == text, "run: python contrib/reference.py"


def test_every_built_in_method_gives_its_source_and_cost():
    entries = [e for kind in METHOD_KINDS for e in get_registry().list_entries(kind)]
    texts = {
        e.name: get_registry().load_entry(e).__doc__
        for e in entries
        if e.distribution == BUILTIN_DISTRIBUTION
    }
    assert [
        name for name, text in texts.items() if "Source:" not in text or "Cost:" not in text
    ] == []
