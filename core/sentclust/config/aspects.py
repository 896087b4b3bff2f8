"""The aspect stages of a pipeline, and the aspects that the user asked for."""

from collections.abc import Iterator, Mapping
from os import PathLike
from typing import Any

import attrs

from sentclust.config.seed_words import read_words
from sentclust.config.step import Step
from sentclust.data.aspects import AspectTask
from sentclust.errors import UsageError
from sentclust.plugin.detector import Detector
from sentclust.plugin.scorer import Scorer
from sentclust.plugin.segmenter import Segmenter

ASPECT_STAGES = ("segmenter", "detector", "scorer")
"""The settings that choose the aspect methods. Each is also the name of a kind and of a flag."""
AUTO = "auto"
MAX_ASPECT_COUNT = 1000


@attrs.frozen
class AspectPipeline:
    """Everything that determines the mentions, apart from the documents and their sentiment."""

    auto: bool
    seeds: Mapping[str, tuple[str, ...]] = attrs.field(hash=False)
    segmenter: Step[Segmenter]
    detector: Step[Detector]
    scorer: Step[Scorer]

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> AspectPipeline:
        """Build it from `settings`, whose `aspects` are as `read_aspects` returns them."""
        aspects = settings["aspects"]
        seeds = {name: tuple(words) for name, words in aspects["seeds"].items()}
        steps = {kind: Step.from_spec(kind, settings[kind]) for kind in ASPECT_STAGES}
        if aspects[AUTO] and not steps["detector"].method.finds_aspects:
            raise UsageError(
                f"--aspects auto: {steps['detector']} cannot choose aspects. Give --aspects FILE."
            )
        return cls(bool(aspects[AUTO]), seeds, **steps)

    def to_settings(self, include_defaults: bool) -> dict[str, Any]:
        """Invert `from_settings`, as JSON values. `include_defaults` lists every parameter."""
        seeds = {name: list(words) for name, words in self.seeds.items()}
        specs = {step.method.kind: step.to_spec(include_defaults) for step in self.iter_steps()}
        return {"aspects": {AUTO: self.auto, "seeds": seeds}, **specs}

    def iter_steps(self) -> Iterator[Step[Any]]:
        """Yield every step, in execution order."""
        yield from (self.segmenter, self.detector, self.scorer)

    @property
    def task(self) -> AspectTask:
        return AspectTask(self.auto, self.seeds)


def read_aspects(sources: Any) -> dict[str, Any] | None:
    """Return the `aspects` setting for `sources`, or None if there are none.

    `sources` is `"auto"`, a file of seed words, a mapping of names to words, or a list of those.
    """
    if isinstance(sources, Mapping) and isinstance(sources.get(AUTO), bool):  # From `to_settings`.
        sources = [*[AUTO] * sources[AUTO], sources.get("seeds", {})]
    sources = sources if isinstance(sources, list | tuple) else [sources]
    merged: dict[str, list[str]] = {}
    for source in sources:
        if not isinstance(source, str | PathLike | Mapping):
            raise UsageError(f"aspects={source!r}: give 'auto', a file, or word lists by name.")
        for name, words in ({} if source == AUTO else read_words(source)).items():
            merged.setdefault(name, []).extend(words)
    seeds = read_words(merged)
    if len(seeds) > MAX_ASPECT_COUNT:
        raise UsageError(
            f"--aspects has {len(seeds):,} aspects; the limit is {MAX_ASPECT_COUNT:,}."
        )
    if "" in seeds:
        raise UsageError("An aspect has an empty name. Name each one.")
    if name_with_separator := next((name for name in seeds if ";" in name), None):
        raise UsageError(
            f"The aspect name {name_with_separator!r} has a semicolon, which separates the names "
            "in negative_aspects and positive_aspects. Rename it."
        )
    return {AUTO: AUTO in sources, "seeds": seeds} if seeds or AUTO in sources else None
