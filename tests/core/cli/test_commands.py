"""The command line, as a process."""

import csv
import json
import os
import signal
import subprocess
import sys

import pytest


def test_runs_on_bundled_sample(cli):
    done = cli("run", "--weight", "dph", "--cluster", "direct-h1", "--label", "label")
    assert done.returncode == 0
    assert "bundled sample" in done.stderr
    for shown in ("dph > none > direct-h1", "Keywords", "Typical documents", "majority baseline"):
        assert shown in done.stdout


def test_json_and_output_are_independent_of_hash_seed(cli, sample_file, tmp_path):
    outputs = []
    for seed in ("1", "2"):
        env = {**os.environ, "PYTHONHASHSEED": seed}
        arguments = ("--topics", 3, "--label", "LABEL", "--json", "-o", "out.csv", "--jobs", seed)
        summary = json.loads(cli("run", sample_file, *arguments, env=env).stdout)
        assert summary.pop("seconds")["cluster"] > 0
        outputs.append((summary, (tmp_path / "out.csv").read_bytes()))
    assert outputs[0] == outputs[1]
    rows = list(csv.DictReader(outputs[0][1].decode("utf-8-sig").splitlines()))
    added = ["cluster", "cluster_name", "cluster_score", "topic", "topic_name"]
    assert list(rows[0]) == ["text", "label", *added]
    assert summary["documents"] == len(rows)
    for key, column in (("clusters", "cluster_name"), ("topics", "topic_name")):
        for cluster in summary[key]:
            assert cluster["size"] == sum(row[column] == cluster["name"] for row in rows)


def test_predict_writes_what_run_wrote(cli, sample_file, tmp_path):
    cli("run", sample_file, "--save", "model", "-o", "run.jsonl")
    text = sample_file.read_text("utf-8")
    done = cli("predict", "model", "-", "--label", "label", "-o", "new.jsonl", input=text)
    assert "polarity-accuracy" in done.stdout
    assert (tmp_path / "new.jsonl").read_bytes() == (tmp_path / "run.jsonl").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "status", "remedy"),
    [
        ("run missing.csv", 1, "Check the path"),
        ("run empty.csv", 1, "no documents"),
        ("run --weight nope", 2, "Choose from: binary"),
        ("run --weight bm25:b=7", 2, "at most 1"),
        ("run --nope", 2, "--help"),
        ("run -k two", 2, "whole number"),
        ("run --jobs 0", 2, "1 or more"),
        ("run --config missing.toml", 2, "Check the path"),
        ("run reviews.csv --text nope", 2, "'text', 'label'"),
        ("run reviews.csv -o reviews.csv", 2, "is an input"),
        ("run reviews.csv --save reviews.csv", 2, "is an input"),
        ("run -o reviews.csv", 2, "input comes first"),
        ("run --save reviews.csv", 2, "input comes first"),
        ("run --report reviews.csv", 2, "input comes first"),
        ("run reviews.csv -o a.csv --report a.csv", 2, "two outputs"),
        ("run missing.csv -o nowhere/out.csv", 2, "Create it"),
        ("run missing.csv -o out.docx", 2, "csv"),
        ("predict reviews.csv reviews.csv -o out.csv", 1, "not a sentclust model"),
        ("list-plugins weightings", 2, "Did you mean weighting"),
    ],
)
def test_usage_error_is_one_line_with_remedy(cli, sample_file, arguments, status, remedy):
    sample_file.with_name("empty.csv").write_text("text\n")
    before = sample_file.read_bytes()
    done = cli(*arguments.split())
    assert (done.returncode, done.stdout) == (status, "")
    assert len(done.stderr.splitlines()) == 1
    assert remedy in done.stderr
    assert sample_file.read_bytes() == before


def test_escapes_terminal_control_sequences(cli):
    lines = "good [bold]great[/bold] :smile:\nbad \x1b]0;title\x07 \x1b[31m\x9b awful\nجميل جدا\n"
    done = cli("run", "-", input=lines, env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert "[bold]great[/bold] :smile:" in done.stdout
    assert "جميل جدا" in done.stdout
    assert not set("\x1b\x07\x9b") & set(
        done.stdout + cli("run", "-", "--json", input=lines).stdout
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_termination_removes_stdin_copy(tmp_path, name):
    command = [sys.executable, "-m", "sentclust", "run", "-"]
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, env=env) as run:
        run.stdin.write(b"good\n" * 200_000)  # More than a pipe holds, so it is being read.
        run.stdin.flush()
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(0.2)
        run.send_signal(getattr(signal, name))
        run.wait(60)
        assert run.stderr.read() == b""
    assert run.returncode == 128 + getattr(signal, name)
    assert not list(tmp_path.iterdir())


def test_accepts_inputs_before_and_after_flags(cli, sample_file):
    done = cli("run", sample_file, "--json", sample_file, "--evaluate", "nmi")
    assert json.loads(done.stdout)["documents"] == 120
    assert "--label" in done.stderr
