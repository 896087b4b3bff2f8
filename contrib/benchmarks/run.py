"""Print the speed table: each job beside its peer, timed in the same run.

python contrib/benchmarks/run.py [SECTION...] [--data DIRECTORY] [--previous PYTHON]
"""

import argparse
import importlib
import sys
import tempfile
import time
import warnings
from importlib.util import find_spec
from pathlib import Path

import attrs
from corpora import parse_arguments
from timing import print_rows
from workspace import NeuralSizes, Workspace


@attrs.frozen
class Section:
    """The rows that the function `generate_rows` of the module `module_name` yields."""

    module_name: str
    title: str
    has_targets: bool = False
    required_packages: tuple[str, ...] = ()


SECTIONS = {
    "targets": Section("targets", "Targets", has_targets=True),
    "million": Section("million", "A million reviews", has_targets=True),
    "commands": Section("commands", "Commands"),
    "python": Section("python_api", "Python interface"),
    "files": Section("files", "Files"),
    "partitional": Section("partitional", "Direct and bisecting clusterers"),
    "clusterers": Section("clusterers", "Other clusterers"),
    "stages": Section("stages", "Other stages"),
    "grids": Section("grids", "Grids"),
    "neural": Section("neural", "Encoders", True, ("ctranslate2", "sentence_transformers")),
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", choices=SECTIONS, help="default: all")
    parser.add_argument("--skip", action="append", default=[], choices=SECTIONS)
    parser.add_argument(
        "--previous", type=Path, metavar="PYTHON", help="an interpreter with the previous release"
    )
    for name, default in attrs.asdict(NeuralSizes()).items():
        description = (
            f"the rows of the neural section's {name} job; 0 omits it (default: {default})"
        )
        parser.add_argument(
            f"--{name}-rows", dest=name, type=int, default=default, metavar="N", help=description
        )
    return parser


def print_section(section: Section, workspace: Workspace) -> None:
    """Print the table of `section`, and its duration on standard error."""
    if missing := [name for name in section.required_packages if find_spec(name) is None]:
        print(f"Skipping {section.title}: {', '.join(missing)} not installed.", file=sys.stderr)
        return
    start_time = time.perf_counter()
    print(f"\n### {section.title}\n")
    rows = importlib.import_module(section.module_name).generate_rows(workspace)
    print_rows(rows, section.has_targets)
    print(f"{section.title}: {time.perf_counter() - start_time:.0f} s", file=sys.stderr)


def main() -> None:
    data, arguments = parse_arguments(build_parser())
    sizes = NeuralSizes(*(getattr(arguments, field.name) for field in attrs.fields(NeuralSizes)))
    with tempfile.TemporaryDirectory() as directory, warnings.catch_warnings(action="ignore"):
        workspace = Workspace(data, Path(directory), arguments.previous, sizes)
        for name in arguments.sections or SECTIONS:
            if name not in arguments.skip:
                print_section(SECTIONS[name], workspace)


if __name__ == "__main__":
    main()
