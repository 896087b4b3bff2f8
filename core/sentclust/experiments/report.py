"""A grid's HTML report: the first evaluator in full, and each of the others collapsed."""

import attrs

from sentclust.config.pipeline import STAGES
from sentclust.experiments.analysis.catalogue import Analysis, TableEntry
from sentclust.experiments.charts import (
    CurveChart,
    LevelChart,
    build_curve_chart,
    build_level_chart,
)
from sentclust.experiments.design import AXES, Measure
from sentclust.report.render import render_page


@attrs.frozen
class Section:
    """The tables and charts under one heading."""

    title: str
    tables: list[TableEntry]
    level_chart: LevelChart | None = None
    curve_charts: list[CurveChart] = attrs.Factory(list)


def render_report(
    analysis: Analysis, status: str, warnings: list[str], versions: dict[str, str]
) -> str:
    """Return the page for `analysis`, with a study's `status`, `warnings` and `versions`."""
    design = analysis.design
    main_measure = next(iter(analysis.measures), None)
    adapted_stages = (stage for dataset in design.datasets for stage in dataset.instead)
    varied_stages = {*analysis.list_stages(), *adapted_stages}
    return render_page(
        "grid.html",
        package="sentclust.experiments",
        title=design.title,
        status=status,
        warnings=warnings,
        versions=versions,
        fixed_levels={s: design.axes[s][0].label for s in AXES if s not in varied_stages},
        sections=_build_sections(analysis, main_measure, include_shared=True),
        other_sections={
            measure.label: _build_sections(analysis, measure, include_shared=False)
            for measure in analysis.measures[1:]
        },
    )


def _build_sections(
    analysis: Analysis, measure: Measure | None, include_shared: bool
) -> list[Section]:
    """Return the sections of `measure`. `include_shared` adds what spans the evaluators."""

    def select_tables(table_measure: Measure | None, stage: str | None) -> list[TableEntry]:
        return [e for e in analysis.entries if e.measure == table_measure and e.stage == stage]

    sections = []
    for stage in (None, *analysis.list_stages(None if include_shared else measure)):
        own_tables = select_tables(measure, stage) if measure else []
        tables = own_tables + (select_tables(None, stage) if include_shared else [])
        if stage is None:
            sections.append(Section("Overview", tables))
            continue
        level_chart = None
        if measure and own_tables:
            level_chart = build_level_chart(analysis.compare_levels(measure, stage))
        curve_charts = _build_curve_charts(analysis, stage) if include_shared else []
        sections.append(
            Section(f"{STAGES[stage].capitalize()}s", tables, level_chart, curve_charts)
        )
    return [section for section in sections if section.tables]


def _build_curve_charts(analysis: Analysis, stage: str) -> list[CurveChart]:
    return [
        build_curve_chart(parameter, [analysis.compare_levels(item, stage) for item in measures])
        for (_, parameter), measures in analysis.curves.items()
        if stage in analysis.list_stages(measures[0])
    ]
