"""A pipeline: one method for each stage, and the task."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

import attrs

from sentclust.config.aspects import AspectPipeline
from sentclust.config.step import Step
from sentclust.errors import UsageError
from sentclust.plugin.clusterer import Clusterer
from sentclust.plugin.evaluator import Evaluator
from sentclust.plugin.filter import ColumnFilter, Filter
from sentclust.plugin.namer import Namer
from sentclust.plugin.normalizer import Normalizer
from sentclust.plugin.params import Parameter
from sentclust.plugin.tokenizer import Tokenizer
from sentclust.plugin.weighting import Weighting

STAGES = {
    "tokenizer": "tokenizer",
    "filter": "filter",
    "weight": "weighting",
    "normalize": "normalizer",
    "cluster": "clusterer",
    "name": "namer",
    "evaluate": "evaluator",
}
"""The kind of method that each setting takes. The flags have the same names."""
LIST_STAGES = ("filter", "evaluate")
"""The stages that take any number of methods."""

_CLUSTER_COUNT = Parameter(2, "", (("ge", 1),))
_SEED = Parameter(0, "", (("ge", 0), ("lt", 2**32)))


def parse_cluster_count(raw_value: Any, flag: str) -> int | Literal["auto"]:
    """Validate the `raw_value` of `flag`, which is `-k` or `--topics`."""
    if raw_value == "auto":
        return "auto"
    try:
        return int(_CLUSTER_COUNT.parse_value(raw_value, flag))
    except UsageError:
        raise UsageError(f"{flag} {raw_value}: give a whole number from 1, or auto.") from None


@attrs.frozen
class Pipeline:
    """Everything that determines a result, apart from the documents."""

    preset: str
    tokenizer: Step[Tokenizer]
    filter: tuple[Step[Filter], ...]
    """In execution order: as given, with the column filters last."""
    weight: Step[Weighting]
    normalize: Step[Normalizer]
    cluster: Step[Clusterer]
    name: Step[Namer]
    evaluate: tuple[Step[Evaluator], ...]
    k: int | Literal["auto"]
    seed: int
    words: Mapping[str, tuple[str, ...]] = attrs.field(hash=False)
    topics: Pipeline | None
    """A second pipeline, which also gives each document a topic."""
    aspects: AspectPipeline | None = None

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Pipeline:
        """Build the pipeline from complete `settings`, as `config.resolve` produces them."""
        steps: dict[str, Any] = {
            stage: _build_steps(kind, settings[stage])
            if stage in LIST_STAGES
            else Step.from_spec(kind, settings[stage])
            for stage, kind in STAGES.items()
        }
        steps["filter"] = tuple(
            sorted(steps["filter"], key=lambda step: isinstance(step.method, ColumnFilter))
        )
        return cls(
            preset=str(settings["preset"]),
            k=parse_cluster_count(settings["k"], "-k"),
            seed=int(_SEED.parse_value(settings.get("seed", 0), "seed")),
            words={name: tuple(words) for name, words in settings.get("words", {}).items()},
            topics=cls.from_settings(settings["topics"]) if "topics" in settings else None,
            aspects=AspectPipeline.from_settings(settings) if settings.get("aspects") else None,
            **steps,
        )

    def to_settings(self, include_defaults: bool = False) -> dict[str, Any]:
        """Invert `from_settings`, as JSON values. `include_defaults` lists every parameter."""
        settings: dict[str, Any] = {"preset": self.preset}
        for stage in STAGES:
            specs = [step.to_spec(include_defaults) for step in self.get_stage_steps(stage)]
            settings[stage] = specs if stage in LIST_STAGES else specs[0]
        settings |= {"k": self.k, "seed": self.seed}
        if self.words:
            settings["words"] = {name: list(words) for name, words in self.words.items()}
        if self.topics is not None:
            settings["topics"] = self.topics.to_settings(include_defaults)
        if self.aspects is not None:
            settings |= self.aspects.to_settings(include_defaults)
        return settings

    def format_summary(self, is_matrix: bool = False) -> str:
        """Return the pipeline on one line. With `is_matrix`, omit the unused tokenizer."""
        steps: list[Step[Any]] = [] if is_matrix else [self.tokenizer]
        steps += [*self.filter, self.weight, self.normalize, self.cluster, self.name]
        chain = " > ".join(step.to_spec() for step in steps)
        k = "found by the clusterer" if self.cluster.method.finds_k else self.k
        return f"{chain} (preset {self.preset}, k {k}, seed {self.seed})"

    def iter_steps(self) -> Iterator[Step[Any]]:
        """Yield every step, in execution order."""
        for stage in STAGES:
            yield from self.get_stage_steps(stage)
        if self.aspects is not None:
            yield from self.aspects.iter_steps()

    def get_stage_steps(self, stage: str) -> tuple[Step[Any], ...]:
        """Return the steps at `stage`, which is a key of `STAGES`."""
        return getattr(self, stage) if stage in LIST_STAGES else (getattr(self, stage),)

    @property
    def needs_tags(self) -> bool:
        return any(step.method.needs_tags for step in self.iter_steps())

    @property
    def scores_polarity(self) -> bool:
        """Whether `cluster_score` is the probability that a document is positive."""
        return self.cluster.method.score_kind == "polarity"

    @property
    def seeded_cluster_count(self) -> int:
        """The number of clusters that the groups in `words` seed."""
        return len(self.words) if self.cluster.method.word_groups == "topics" else 0


def _build_steps(kind: str, specs: Any) -> tuple[Step[Any], ...]:
    """Build steps of `kind` from one spec or a list of `specs`. `none` clears the list."""
    steps: list[Step[Any]] = []
    for spec in specs if isinstance(specs, list | tuple) else [specs]:
        steps = [] if spec == "none" else [*steps, Step.from_spec(kind, spec)]
    return tuple(steps)
