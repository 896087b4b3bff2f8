"""The report and the notebook view, as text."""

import json
import re
import tomllib
from html import unescape

import numpy as np
import polars as pl
import pytest

import sentclust
from sentclust.config.resolve import resolve_pipeline
from sentclust.report import render
from sentclust.report.data import Breakdown, ClusterSummary, Group, ReportData, Subject
from sentclust.report.formatting import detect_direction, format_percent
from sentclust.report.render import render_report

CLUSTERS = [ClusterSummary(0, "negative", 35), ClusterSummary(1, "positive", 65)]


def write_report(tmp_path, documents, **settings):
    result = sentclust.run(documents, **settings)
    result.report(tmp_path / "report.html")
    return result, (tmp_path / "report.html").read_text("utf-8")


def extract_section(html, section_id):
    return re.search(rf'id="{section_id}".*?</section>', html, re.S)[0]


def extract_text(html):
    return " ".join(unescape(re.sub("<[^>]+>", "", html)).split())


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "sentiment complaints praise"),
        ({"topics": 3}, "sentiment complaints praise"),
        ({"aspects": "auto", "topics": 3}, "sentiment complaints praise topics"),
        ({"cluster": "upgma", "k": 4}, "topics dendrogram"),
        ({"cluster": "kmeans", "normalize": "zscore", "k": 1}, "topics"),
        ({"k": 4, "aspects": "auto"}, "topics complaints praise"),
        ({"labels": "alternating"}, "sentiment complaints praise scores confusion"),
    ],
    ids=str,
)
def test_has_applicable_sections(tmp_path, reviews, settings, expected):
    if "labels" in settings:
        settings = {"labels": [("pos", "neg")[row % 2] for row in range(len(reviews))]}
    _, html = write_report(tmp_path, reviews, **settings)
    section_ids = set(re.findall(r'<(?:section|details)[^>]* id="(\w+)"', html)) - {"notes"}
    assert section_ids == {"findings", "explorer", "appendix", "map", "pipeline", *expected.split()}
    assert "nan" not in re.findall(r"\w+", html)


def test_states_findings_and_draws_bars_to_scale():
    subjects = [Subject(0, "Price", 30, 10, 20), Subject(1, "Battery", 45, 40, 5)]
    groups = [
        Group(0, "North", 50, [30, 20], 0.6, (0.46, 0.72)),
        Group(1, "South", 47, [2, 45], 0.04, (0.01, 0.14)),
        Group(2, "(blank)", 3, [3, 0], 1.0, (0.44, 1.0), is_residual=True),
    ]
    breakdowns = [Breakdown("branch", groups)]
    html = render_report(
        ReportData("a.csv", 100, CLUSTERS, subjects=subjects, breakdowns=breakdowns)
    )
    headline = extract_text(re.search("<h1>.*</h1>", html, re.S)[0])
    assert headline == "35% of reviews are negative. The top complaint is Battery."
    findings = extract_text(extract_section(html, "findings"))
    assert "40 reviews (40%) complain about Battery, followed by Price (10%)." in findings
    assert "North stands out as worst, at 60% negative, and South as best, at 4%." in findings
    widths = r"width:([\d.]+)%"
    assert re.findall(widths, extract_section(html, "sentiment")) == ["35.00", "65.00"]
    # Both axes end at 50%.
    assert re.findall(widths, extract_section(html, "complaints")) == ["80.00", "20.00"]
    assert re.findall(widths, extract_section(html, "praise")) == ["40.00", "10.00"]


def test_trend_keeps_empty_periods_and_counts_unreadable_dates(tmp_path):
    dates = ["2024-01-15"] * 4 + ["2024-04-15"] * 4 + ["soon"] * 2
    frame = pl.DataFrame({"text": ["Awful service", "Great service"] * 5, "date": dates})
    _, html = write_report(tmp_path, frame, text="text", by="date:month")
    trend = extract_section(html, "trend")
    assert re.findall(r'title="([\d-]+): (\d+)', trend) == [
        ("2024-01", "4"), ("2024-02", "0"), ("2024-03", "0"), ("2024-04", "4"),
    ]  # fmt: skip
    assert "2 reviews under (unreadable date)" in extract_text(trend)


def test_shown_settings_resolve_to_the_pipeline(tmp_path, reviews):
    words = {"negative": ["leaks"], "بطارية": ["battery"]}
    aspects = ["auto", {"box": ["packaging"]}]
    result, html = write_report(tmp_path, reviews, topics=3, words=words, aspects=aspects, seed=4)
    settings = tomllib.loads(unescape(re.search("<pre>(.*?)</pre>", html, re.S)[1]))
    assert resolve_pipeline(settings) == result.pipeline


def test_size_is_bounded_and_sampling_is_stated(tmp_path):
    generator = np.random.default_rng(0)
    words = [f"w{index}x" for index in range(300)]
    texts = ['"'.join(generator.choice(words, 40)) + ' "<' * 300 for _ in range(3000)]
    _, html = write_report(tmp_path, texts, preset="plain", k=100, labels=range(3000))
    assert len(html.encode()) < 5_000_000
    payload = json.loads(re.search('id="explorer-data">(.*?)</script>', html, re.S)[1])
    assert f"a sample: {len(payload['documents']):,} of the 3,000" in html


def test_masks_group_values_and_labels(tmp_path):
    emails = ["ann@example.org", "bob@example.org"] * 3
    frame = pl.DataFrame({"text": ["Awful service", "Great service"] * 3, "email": emails})
    _, html = write_report(tmp_path, frame, text="text", label="email", by="email")
    assert "Confusion matrix" in html
    assert "example.org" not in html


@pytest.mark.parametrize(("cluster", "k"), [("direct-i2", 3), ("pam", 2)])
def test_map_does_not_caption_cosines_as_polarity(tmp_path, cluster, k):
    kinds = ["excellent wonderful great", "terrible awful bad", "a blue steel kettle"][:k]
    texts = [f"{kind} n{index}" for kind in kinds for index in range(20)]
    result, html = write_report(tmp_path, texts, cluster=cluster, k=k, name="polarity")
    assert "positive" in result.names
    assert "Map of the documents" in html
    assert "from most negative" not in html


def test_notebook_view_escapes_markup():
    frame = pl.DataFrame(
        {"text": ["Awful <img src=x> battery", "Great battery"], "<i>": ["<u>"] * 2}
    )
    html = sentclust.run(frame, text="text", aspects="auto", by="<i>")._repr_html_()
    assert re.findall("<(?:img|i|u|a|script)[ >]", html) == []
    assert all(text in html for text in ("&lt;img src=x&gt;", "&lt;i&gt;", "&lt;u&gt;"))


def test_direction_follows_majority_script():
    assert detect_direction("iPhone جهاز ممتاز وسريع") == "rtl"
    assert detect_direction("شكرا for the quick delivery") == "ltr"


def test_percent_never_rounds_to_none_or_all():
    shares = [0, 0.0004, 0.004, 0.654, 0.996, 0.9996, 1]
    expected = ["0%", "<0.1%", "0.4%", "65%", "99.6%", ">99.9%", "100%"]
    assert list(map(format_percent, shares)) == expected


def test_prediction_without_assigned_documents(tmp_path, reviews):
    model = sentclust.run(reviews, aspects="auto", topics=2).model
    model.predict(["", "???"]).report(tmp_path / "report.html")
    assert "None of the" in (tmp_path / "report.html").read_text("utf-8")


def test_matrix_report_has_no_explorer(tmp_path):
    path = tmp_path / "counts.mat"
    path.write_text("4 4 8\n1 2 2 1\n1 1 2 2\n3 2 4 1\n3 1 4 2\n")
    _, html = write_report(tmp_path, path, k=2)
    assert "The largest of 2 topics" in html
    assert "<script" not in html


def test_prediction_report_leads_with_new_complaint(tmp_path, reviews):
    model = sentclust.run(reviews * 4, aspects="auto").model
    fires = [f"Terrible, it caught fire on day {day}" for day in range(40)]
    model.predict([*reviews, *fires]).report(tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "A new complaint is" in extract_text(re.search("<h1>.*</h1>", html, re.S)[0])
    assert "caught fire" in extract_text(extract_section(html, "changes"))


@pytest.fixture
def render_in_new_environment(tmp_path, monkeypatch):
    """Renders one page as a new process would, with `tmp_path / "cache"` as the cache directory."""
    monkeypatch.setattr(render, "get_cache_directory", lambda: tmp_path / "cache")
    monkeypatch.setattr(render, "_create_environment", render._create_environment.__wrapped__)
    return lambda: render.render_page("base.html", title="a < b")


def test_cached_template_is_not_compiled_again(render_in_new_environment, monkeypatch):
    page = render_in_new_environment()
    monkeypatch.delattr("jinja2.Environment.compile")
    assert render_in_new_environment() == page


def test_damaged_template_cache_is_replaced(render_in_new_environment, tmp_path):
    page = render_in_new_environment()
    (path,) = (tmp_path / "cache" / "templates").iterdir()
    path.write_bytes(path.read_bytes()[:25])
    assert render_in_new_environment() == page
    assert path.stat().st_size > 25


def test_renders_without_writable_cache_directory(render_in_new_environment, tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert "<title>a &lt; b</title>" in render_in_new_environment()
