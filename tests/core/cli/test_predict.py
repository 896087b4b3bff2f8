"""The `predict` command on an input of many batches."""

import sentclust
from sentclust.cli import build_parser
from sentclust.io import limits


def test_output_is_independent_of_batches_and_threads(sample_file, tmp_path, monkeypatch, capsys):
    sentclust.run(sample_file).model.save(model_path := tmp_path / "model")
    outputs = []
    for batch_bytes, thread_count in [(limits.BATCH_BYTES, 1), (200, 2)]:
        monkeypatch.setattr(limits, "BATCH_BYTES", batch_bytes)
        command = ["predict", model_path, sample_file, "--json", "-o", tmp_path / "out.csv"]
        arguments = build_parser().parse_args(map(str, [*command, "--jobs", thread_count]))
        arguments.execute(arguments)
        outputs.append((capsys.readouterr().out, (tmp_path / "out.csv").read_bytes()))
    assert sample_file.stat().st_size > 20 * limits.BATCH_BYTES
    assert outputs[0] == outputs[1]
