"""The settings and input files that the sections of the speed table share."""

import sys
from pathlib import Path

import attrs
from corpora import DataDirectory, generate_reviews
from timing import Command, ProcessResult, Row, compare_processes, measure_process

SENTCLUST = (sys.executable, "-m", "sentclust")
PEER_DIRECTORY = Path(__file__).with_name("peers")
SKLEARN_SCRIPT = (sys.executable, PEER_DIRECTORY / "sklearn_script.py")
PREVIOUS_RELEASE = "previous release"

SMALL_ROW_COUNT = 200
LARGE_ROW_COUNT = 50_000
REPEAT_COUNTS = {SMALL_ROW_COUNT: 3, LARGE_ROW_COUNT: 1}
"""The runs of a job, and of its peer, at each input size. The fastest counts."""
GENERATION_BATCH_SIZE = 100_000
SEED_WORDS = {
    "room": ["room", "bed", "bathroom", "view"],
    "staff": ["staff", "service", "reception", "concierge"],
    "acting": ["acting", "actor", "cast", "performance"],
    "plot": ["plot", "story", "script", "ending"],
}
"""Aspects of the generated reviews."""


@attrs.frozen
class InputFile:
    path: Path
    title: str


@attrs.frozen
class NeuralSizes:
    """The row counts of the neural section's inputs. 0 omits that row."""

    encoder: int = 2_000
    topics: int = 2_000
    aspects: int = 10_000
    sentiment: int = 15_000


@attrs.frozen
class Workspace:
    """The corpora, a temporary `directory`, and the options of one run of run.py."""

    data: DataDirectory
    directory: Path
    previous_python: Path | None = None
    """An interpreter that has the previous release of sentclust."""
    neural_sizes: NeuralSizes = NeuralSizes()
    _peer_runs: dict[tuple[str | Path, ...], ProcessResult] = attrs.field(factory=dict, init=False)

    def prepare_corpus(self, name: str, max_rows: int | None = None) -> InputFile:
        """Return the file of the corpus `name`; with a row limit, a copy of its first rows."""
        corpus, path = self.data.load_corpus(name), self.data.get_corpus_path(name)
        if max_rows or self.data.max_rows:
            corpus = corpus[:max_rows]
            path = self.directory / f"{name}-{len(corpus)}.jsonl"
            corpus.write_ndjson(path)
        return InputFile(path, f"{name}, {len(corpus):,}")

    def prepare_reviews(self, row_count: int) -> InputFile:
        """Return a JSON Lines file of `row_count` generated reviews."""
        row_count = self.data.limit_rows(row_count)
        path = self.directory / f"reviews-{row_count}.jsonl"
        if not path.exists():
            with path.open("wb") as file:
                for start in range(0, row_count, GENERATION_BATCH_SIZE):
                    batch_size = min(GENERATION_BATCH_SIZE, row_count - start)
                    generate_reviews(self.data, batch_size, seed=start).write_ndjson(file)
        return InputFile(path, f"{row_count:,} reviews")

    def measure_sentclust(self, arguments: Command, repeat_count: int = 1) -> ProcessResult:
        """Time `sentclust` with `arguments`, whose relative paths are in `directory`."""
        return measure_process(["env", "-C", self.directory, *SENTCLUST, *arguments], repeat_count)

    def measure_script(self, arguments: Command, repeat_count: int = 1) -> ProcessResult:
        """Time the scikit-learn script with `arguments`. Later calls reuse the measurement."""
        key = (*arguments, str(repeat_count))
        if key not in self._peer_runs:
            self._peer_runs[key] = measure_process([*SKLEARN_SCRIPT, *arguments], repeat_count)
        return self._peer_runs[key]

    def compare_run(self, file: InputFile, flags: str, repeat_count: int) -> Row:
        """Time `sentclust run` with `flags` on `file`, beside the script with the same k."""
        selects_k = "-k auto" in flags or "--topics auto" in flags
        run = self.measure_sentclust(["run", file.path, *flags.split()], repeat_count)
        peer_run = self.measure_script([file.path, "auto" if selects_k else "2"], repeat_count)
        peer = "script, selecting k" if selects_k else "script"
        return compare_processes(format_command("run", flags), file.title, run, peer, peer_run)

    def compare_predict(
        self, file: InputFile, flags: str, repeat_count: int, run_flags: str = ""
    ) -> Row:
        """Time `sentclust predict` with `flags` on `file`, beside the script with a pickled model.

        Both models are fitted on `file`, ours with `run_flags`.
        """
        pickle_path = self.directory / f"{file.path.name}.pickle"
        self.measure_sentclust(["run", file.path, *run_flags.split(), "--save", "model"])
        self.measure_script([file.path, "2", pickle_path])
        run = self.measure_sentclust(["predict", "model", file.path, *flags.split()], repeat_count)
        peer_run = self.measure_script([file.path, "predict", pickle_path], repeat_count)
        job = format_command("predict", flags) + (f", after `{run_flags}`" if run_flags else "")
        return compare_processes(job, file.title, run, "script, from a pickle", peer_run)

    def compile_kernels(self, *flag_sets: str) -> None:
        """Run each of `flag_sets` untimed, which fills the kernel cache and the page cache."""
        path = self.prepare_reviews(5_000).path
        for flags in flag_sets:
            self.measure_sentclust(["run", path, *flags.split()])


def format_command(subcommand: str, flags: str) -> str:
    return f"`{subcommand} {flags}`" if flags else f"`{subcommand}`"
