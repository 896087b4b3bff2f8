"""Group the documents of a file."""

import argparse
import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import attrs

from sentclust.cli import options, startup, summary, terminal
from sentclust.config.aspects import ASPECT_STAGES, AUTO
from sentclust.config.pipeline import LIST_STAGES, STAGES, Pipeline
from sentclust.config.presets import find_default_preset
from sentclust.config.resolve import SETTING_KEYS, read_config, resolve_for_corpus, resolve_pipeline
from sentclust.data.corpus import Corpus
from sentclust.errors import SentclustError, UsageError
from sentclust.io.options import ReadOptions
from sentclust.results.result import Result, compute_result
from sentclust.runtime.diagnostics import Diagnostics, record_diagnostics, time_stage, warn
from sentclust.runtime.threads import limit_threads

_MATRIX_FILE = re.compile(r"\.(mat(\.gz)?|np[yz])$", re.IGNORECASE)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="CSV, TSV, xlsx, Parquet, JSON, JSON Lines, text, a directory, a CLUTO matrix, "
        ".npy or .npz; - is standard input (default: a bundled sample)",
    )
    add = parser.add_argument_group("what to look for").add_argument
    add(
        "--preset",
        metavar="NAME",
        help="sentiment (the default), sentiment-neural, topics or plain",
    )
    add("-k", metavar="N|auto", help="the number of clusters; auto, or above 3, means topics")
    add(
        "--aspects",
        action="append",
        metavar="auto|FILE",
        help="what rows praise and criticise; FILE has lines such as 'battery: charge, lasts'",
    )
    add("--topics", metavar="N|auto", help="give each row a topic as well")
    add("--words", metavar="FILE", help="your own words, in lines such as 'negative: leaks, loud'")
    add(
        "--learn-from",
        metavar="COLUMN",
        help="known answers for some rows: stars, pos/neg/neutral or topic names",
    )
    add("--config", metavar="FILE.toml", help="a preset, methods, k, topics, words and seed")
    add("--seed", metavar="N", help="the random seed (default: 0)")
    options.add_input_options(parser)
    methods = parser.add_argument_group("methods (M is name or name:key=value; see list-plugins)")
    for flag, kind in STAGES.items():
        if flag in LIST_STAGES:
            hint = f"the {kind}s; repeat it for several, or give none"
            methods.add_argument(f"--{flag}", action="append", metavar="M", help=hint)
        else:
            methods.add_argument(f"--{flag}", metavar="M", help=f"the {kind}")
    for kind in ASPECT_STAGES:
        methods.add_argument(f"--{kind}", metavar="M", help=f"the {kind}, for --aspects")
    add = parser.add_argument_group("output").add_argument
    add(
        "-o",
        "--output",
        metavar="FILE",
        help="every row with its cluster; the extension picks the format",
    )
    add("--save", metavar="MODEL", help="the model, for `sentclust predict`")
    options.add_summary_options(add)
    options.add_jobs_option(parser)


def execute_command(arguments: argparse.Namespace) -> None:
    startup.defer_unused_imports()
    startup.retain_freed_memory()
    config = read_config(Path(arguments.config)) if arguments.config else {}
    flags = {key: getattr(arguments, key) for key in SETTING_KEYS}
    # Validate the settings before reading the input, which can be slow.
    is_matrix = any(_MATRIX_FILE.search(name) for name in arguments.inputs)
    pipeline = resolve_pipeline(config, flags, input_kind="counts" if is_matrix else "text")
    if arguments.mentions and not pipeline.aspects:
        raise UsageError("--mentions needs --aspects auto or --aspects FILE.")
    _validate_outputs(arguments, config)
    from sentclust.io.writers.tables import check_table_fits

    with (
        limit_threads(arguments.jobs),
        terminal.show_progress(),
        record_diagnostics(diagnostics := Diagnostics()),
    ):
        inputs = arguments.inputs or [_select_sample(pipeline)]
        with time_stage("read"):
            corpus = _read_inputs(inputs, arguments)
        if not arguments.inputs:
            corpus = attrs.evolve(corpus, source=corpus.source | {"input": "the bundled sample"})
        if arguments.output:
            check_table_fits(arguments.output, corpus.table)
        if is_matrix:
            pipeline = resolve_for_corpus(corpus, config, flags)
        result = compute_result(corpus, pipeline, by=arguments.by, redact=arguments.redact)
        if arguments.evaluate and corpus.labels is None:
            for step in pipeline.evaluate:
                if step.method.needs_labels:
                    warn(f"No score from {step}: it needs true classes. Name them with --label.")
        _write_outputs(result, arguments)
        result.seconds.update(diagnostics.seconds)
        result.warnings.extend(diagnostics.warnings)
        output = result.to_dict() if arguments.json else summary.build_result_blocks(result)
    paths = (arguments.output, arguments.mentions, arguments.report, arguments.save)
    terminal.print_outcome(output, result.warnings, paths)


def _read_inputs(inputs: Sequence[str | Path], arguments: argparse.Namespace) -> Corpus:
    from sentclust.io.answers import attach_answers
    from sentclust.io.inputs import read_corpus

    read_options = options.build_read_options(arguments)
    if arguments.learn_from is None:
        return read_corpus(inputs, read_options)
    excluded = (*read_options.excluded, arguments.learn_from)
    corpus = read_corpus(inputs, attrs.evolve(read_options, excluded=excluded))
    return attach_answers(corpus, arguments.learn_from)


def _write_outputs(result: Result, arguments: argparse.Namespace) -> None:
    for name, path, write in (
        ("write", arguments.output, result.write),
        ("write", arguments.mentions, result.write_mentions),
        ("save", arguments.save, result.save),
        ("report", arguments.report, result.report),
    ):
        if path:
            with time_stage(name):
                write(path)


def _validate_outputs(arguments: argparse.Namespace, config: dict[str, Any]) -> None:
    input_paths = [
        *(arguments.inputs or _get_sample_directory().iterdir()),
        arguments.config,
        arguments.words,
    ]
    input_paths += [source for source in arguments.aspects or () if source != AUTO]
    word_files = [config.get("words"), *config.get("aspects", ())]
    input_paths += [path for path in word_files if isinstance(path, Path)]
    outputs = [arguments.output, arguments.mentions, arguments.report, arguments.save]
    options.validate_outputs(outputs, input_paths)
    for path in filter(None, (arguments.output, arguments.mentions)):
        from sentclust.io.writers.tables import check_output_format

        check_output_format(path)
    _reject_input_as_output(arguments)


def _reject_input_as_output(arguments: argparse.Namespace) -> None:
    """Reject `run --report reviews.csv`, where the user meant the file as the input."""
    from sentclust.io.formats import READERS, get_extension

    hint = "The input comes first, as in: sentclust run reviews.csv"
    options.validate_report_path(arguments.report)
    if arguments.save and (arguments.save == "-" or get_extension(Path(arguments.save)) in READERS):
        raise UsageError(
            f"--save {arguments.save}: that is not a name for a model. {hint} --save r.model"
        )
    for flag, path in (("-o", arguments.output), ("--mentions", arguments.mentions)):
        if path and not arguments.inputs and _contains_user_data(Path(path)):
            raise UsageError(f"{flag} {path} exists, and no input was given. {hint} {flag} out.csv")


def _contains_user_data(path: Path) -> bool:
    """Return whether `path` has content, and is not the output of an earlier run."""
    from sentclust.io.inputs import read_corpus

    if not path.expanduser().exists() or not path.expanduser().stat().st_size:
        return False
    try:
        columns = set(read_corpus([path], ReadOptions()).table.columns)
        return not ("cluster_score" in columns or {"aspect", "start", "end"} <= columns)
    except SentclustError:
        return True


def _get_sample_directory() -> Path:
    return Path(str(files("sentclust") / "samples"))


def _select_sample(pipeline: Pipeline) -> Path:
    name = "news" if pipeline.preset == find_default_preset("text", "auto") else "reviews"
    terminal.print_message(
        "note",
        f"No input was given, so this runs on a bundled sample of model-written {name}. "
        "Name a file, or - for standard input.",
    )
    return _get_sample_directory() / f"{name}.csv"
