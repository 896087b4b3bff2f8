"""contrib/convert_corpora.py on mock files in each published layout, then the study configs."""

import gzip
import json
import subprocess
import sys

import pytest

from support.grids import generate_reviews
from support.paths import ROOT

STARS = {"pos": 5.0, "neg": 1.0}
BLITZER_REVIEW = (
    "<review>\n<unique_id>\n1\n</unique_id>\n<product_name>\nA & B\n</product_name>\n<rating>\n"
    "{stars}\n</rating>\n<title>\nTitle\n</title>\n<review_text>\n{text}\n</review_text>\n</review>\n"
)
ARABIC_TEXTS = {
    "Sports": "فاز الفريق في المباراة وسجل اللاعب هدف الدوري",
    "Finance": "ارتفع سعر السهم في السوق وأعلن البنك أرباح الشركة",
}


def write_file(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding))


def write_mock_corpora(source, rows):
    """Write the (text, label) `rows` under `source` in the layout of each English corpus."""
    for index, (text, label) in enumerate(rows):
        write_file(source / "txt_sentoken" / label / f"cv{index:03}_1.txt", text + " \n")
    for label, stem in (("pos", "positive"), ("neg", "negative")):
        texts = [text for text, row_label in rows if row_label == label]
        snippets = "".join(f"{text} \n" for text in texts)
        write_file(source / "rt-polaritydata" / f"rt-polarity.{label}", snippets, "cp1252")
        reviews = "".join(BLITZER_REVIEW.format(stars=STARS[label], text=text) for text in texts)
        for domain in ("books", "dvd", "electronics", "kitchen_&_housewares"):
            write_file(source / "sorted_data_acl" / domain / f"{stem}.review", reviews)
            write_file(source / "sorted_data_acl" / domain / "unlabeled.review", reviews)
    rated = [(text, STARS[label]) for text, label in rows] + [("three stars", 3.0)]
    hotel = [{"Content": text, "Ratings": {"Overall": str(stars)}} for text, stars in rated]
    write_file(source / "json" / "100407.json", json.dumps({"Reviews": hotel, "HotelInfo": {}}))
    products = [{"reviewText": text, "overall": stars} for text, stars in rated] + [{"overall": 5}]
    lines = "\n".join([repr(products[0]), *map(json.dumps, products[1:])])
    path = source / "reviews_Cell_Phones_and_Accessories_5.json.gz"
    path.write_bytes(gzip.compress(lines.encode()))


def run_converter(source, output):
    command = [sys.executable, ROOT / "contrib" / "convert_corpora.py", source, output]
    return subprocess.run(command, capture_output=True, text=True)


def read_converted(path):
    rows = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    return [(row["text"], row["label"]) for row in rows]


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    """The mock rows, and the directory that they were converted to."""
    source, output = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("data")
    rows = [*generate_reviews(row_count=59), ("a good café… & 1 < 2", "pos")]
    write_mock_corpora(source, rows)
    for label, text in ARABIC_TEXTS.items():
        for index in range(40):
            article = " ".join(text.split()[index % 4 :] * (1 + index))
            write_file(source / "SANAD" / "Khaleej" / label / f"{index:04}.txt", article)
    process = run_converter(source, output)
    assert (process.returncode, process.stderr) == (0, "")
    return rows, output


def test_each_layout_yields_same_rows_in_fixed_shuffle(converted, tmp_path):
    rows, output = converted
    paths = sorted(output.glob("d?_*.jsonl.gz"))
    shuffled = read_converted(paths[0])
    assert len(paths) == 8 and sorted(shuffled) == sorted(rows) and shuffled != rows
    assert all(read_converted(path) == shuffled for path in paths)
    write_mock_corpora(tmp_path / "reversed", rows[::-1])
    run_converter(tmp_path / "reversed", tmp_path / "data")
    assert all((tmp_path / "data" / path.name).read_bytes() == path.read_bytes() for path in paths)


@pytest.mark.parametrize(
    ("name", "cell_count"), [("ma2017", "6,912"), ("ma2017-unbalanced", "324"), ("omar2020", "160")]
)
def test_study_config_runs_unedited_on_converted_files(name, cell_count, converted, cli):
    config = ROOT / "contrib" / "experiments" / f"{name}.toml"
    process = cli("grid", config, "--data", converted[1], "-o", "out")
    assert f"{cell_count} cells, 0 failed." in process.stdout, process.stderr


def test_reads_tagged_hotel_files(tmp_path):
    review = "<Author>a\n<Content>{}\n<Date>Jan 6, 2009\n<Overall>{}\n<Value>3\n\n"
    content = "<Overall Rating>4\n\n" + review.format("Clean.", 5) + review.format("Dirty.", 2)
    write_file(tmp_path / "Texts" / "hotel_72572.dat", content + review.format("Unrated.", -1))
    assert run_converter(tmp_path, tmp_path).returncode == 0
    rows = read_converted(tmp_path / "d7_hotels.jsonl.gz")
    assert sorted(rows) == [("Clean.", "pos"), ("Dirty.", "neg")]


def test_reports_missing_and_unreadable_corpora(tmp_path):
    process = run_converter(tmp_path, tmp_path / "data")
    assert process.returncode == 1 and "has no known corpus" in process.stderr
    write_file(tmp_path / "books" / "positive.review", "good:2 book:1 #label#:positive\n")
    process = run_converter(tmp_path, tmp_path / "data")
    assert process.returncode == 1 and "use the unprocessed release" in process.stderr
