"""Rendering the templates. Every value is escaped, and a page can load nothing."""

import base64
import hashlib
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from sentclust.io.atomic import write_atomically
from sentclust.report import charts, formatting
from sentclust.report.data import ReportData
from sentclust.report.explorer import build_explorer
from sentclust.report.findings import select_findings
from sentclust.runtime.jit import get_cache_directory

_PACKAGE = "sentclust.report"

# These limits bound the size of a page for any input.
_LIMITS = {
    "clusters": 60,
    "subjects": 60,
    "groups": 60,
    "breakdowns": 8,
    "changes": 20,
    "notes": 20,
}


def render_page(
    template_name: str, /, *, title: str, package: str = _PACKAGE, **context: object
) -> str:
    """Render `template_name`, from the `templates` directory of `package`, with `context`.

    A template that extends `base.html` gets the style sheet and the content security policy.
    """
    return _create_environment(package).get_template(template_name).render(title=title, **context)


def render_report(data: ReportData) -> str:
    """Return the self-contained HTML page of `data`."""
    script = _read_static_file("explorer.js")
    explorer = build_explorer(data, _LIMITS["clusters"])
    return render_page(
        "report.html",
        title=data.title or "sentclust report",
        data=data,
        findings=select_findings(data),
        explorer=explorer,
        has_explorer=explorer.document_count > 0,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=version("sentclust"),
    )


def render_notebook_view(data: ReportData, pipeline_summary: str) -> str:
    """Return an HTML fragment with `data` and `pipeline_summary`, which the notebook styles."""
    return render_page(
        "notebook.html",
        title=data.title,
        data=data,
        findings=select_findings(data),
        has_explorer=False,
        pipeline_summary=pipeline_summary,
    )


def write_report(data: ReportData, path: Path) -> None:
    """Atomically write the page of `data` to `path`."""
    html = render_report(data)
    with write_atomically(path) as temporary_path:
        temporary_path.write_bytes(html.encode())


class _TemplateCache(jinja2.FileSystemBytecodeCache):
    """Compiled templates in the user's cache directory. Compiling takes longer than rendering."""

    def get_source_checksum(self, source: str) -> str:
        # Jinja2 checks only the template's source, but the compiled code also depends on Jinja2's
        # version, the environment's options, and the filters that it applied to constants.
        modules = (Path(path).read_text("utf-8") for path in (__file__, formatting.__file__))
        return super().get_source_checksum("".join([jinja2.__version__, *modules, source]))

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):  # Unpickling a damaged file can raise anything.
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # A read-only or full disk only costs a compilation.
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


@cache
def _create_environment(package: str) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(name) for name in (package, _PACKAGE)]),
        bytecode_cache=_TemplateCache(str(get_cache_directory() / "templates")),
        auto_reload=False,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=formatting.replace_control_characters,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "css_percent": formatting.format_css_percent,
        "direction": formatting.detect_direction,
        "integer": formatting.format_integer,
        "percent": formatting.format_percent,
        "toml": formatting.format_settings,
        "truncate_text": formatting.truncate_text,
    }
    environment.globals |= {
        "charts": charts,
        "get_color": formatting.get_color,
        "limits": _LIMITS,
        "read_static_file": _read_static_file,
    }
    return environment


def _read_static_file(name: str) -> Markup:
    return Markup((files(_PACKAGE) / "static" / name).read_text("utf-8"))
