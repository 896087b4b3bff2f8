"""Convert the papers' public corpora from their published layouts to the study configs' files.

Unpack the authors' archives anywhere under SOURCE. Each corpus that is found becomes
OUTPUT/NAME.jsonl.gz, with a line {"text": ..., "label": ...} per document, in a fixed shuffle.
"""

import argparse
import ast
import gzip
import hashlib
import heapq
import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

type Document = tuple[str, str | None]
"""A text and its class. The class of a three-star review is None."""

DEFAULT_CLASS_SIZE = 20_000
"""The maximum number of documents per class. The studies sample at most 1,600."""


def decode_bytes(content: bytes) -> str:
    """Decode `content` as UTF-8, or else as Windows-1252, which the older corpora use."""
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")


def convert_rating(stars: str | float) -> str | None:
    """Return `pos` for 4 or 5 `stars`, `neg` for 1 or 2, and None for any other value."""
    return {1: "neg", 2: "neg", 4: "pos", 5: "pos"}.get(round(float(stars)))


def read_class_file(path: Path) -> Iterator[Document]:
    """Yield the one document in `path`, whose directory is named after its class."""
    yield decode_bytes(path.read_bytes()), path.parent.name


def read_snippets(path: Path) -> Iterator[Document]:
    """Yield a document per line of `path`, whose suffix is `.pos` or `.neg`."""
    # Bytes are split, because 0x85 is an ellipsis in Windows-1252 and a line break in Latin-1.
    for line in path.read_bytes().splitlines():
        yield decode_bytes(line), path.suffix.removeprefix(".")


def read_blitzer_reviews(path: Path) -> Iterator[Document]:
    """Yield each `<review_text>` in `path`. It has bare `&` and `<`, so it is not valid XML."""
    label = {"positive": "pos", "negative": "neg"}[path.stem]
    texts = re.findall(rb"<review_text>(.*?)</review_text>", path.read_bytes(), re.DOTALL)
    if not texts:
        raise ValueError("it has no <review_text>; use the unprocessed release")
    for text in texts:
        yield decode_bytes(text), label


def read_mcauley_reviews(path: Path) -> Iterator[Document]:
    """Yield the review on each line of `path`: JSON, or a Python literal in the older files."""
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        for line in filter(bytes.strip, lines):
            try:
                review = json.loads(line)
            except ValueError:
                review = ast.literal_eval(decode_bytes(line).strip())
            yield review.get("reviewText", ""), convert_rating(review["overall"])


def read_hotel_reviews(path: Path) -> Iterator[Document]:
    """Yield the reviews of one hotel from `path`, a JSON file or a tagged `.dat` file."""
    content = decode_bytes(path.read_bytes())
    if path.suffix == ".json":
        for review in json.loads(content)["Reviews"]:
            yield review.get("Content") or "", convert_rating(review["Ratings"]["Overall"])
        return
    for review in content.split("<Author>")[1:]:
        text = re.search(r"<Content>(.*)", review)
        stars = re.search(r"<(?:Overall|Rating)>\s*(-?\d)", review)
        if text and stars:
            yield text[1], convert_rating(stars[1])


@dataclass(frozen=True)
class Layout:
    """Where the files of a corpus are, and how to read one."""

    patterns: tuple[str, ...]
    """Case-insensitive globs. The first that matches anything is used."""
    read_file: Callable[[Path], Iterator[Document]]
    class_size: int = DEFAULT_CLASS_SIZE


def build_blitzer_layout(domain: str) -> Layout:
    return Layout((f"**/{domain}/[pn][oe][sg][ia]tive.review",), read_blitzer_reviews)


LAYOUTS = {
    "d1_movies": Layout(("**/txt_sentoken/*/*.txt",), read_class_file),
    "d2_snippets": Layout(("**/rt-polarity.[pn][oe][sg]",), read_snippets),
    "d3_books": build_blitzer_layout("books"),
    "d4_dvd": build_blitzer_layout("dvd"),
    "d5_electronics": build_blitzer_layout("electronics"),
    "d6_kitchen": build_blitzer_layout("kitchen*"),
    "d7_hotels": Layout(("**/[0-9]*[0-9].json", "**/hotel_*.dat"), read_hotel_reviews),
    "d8_gadgets": Layout(
        tuple(
            f"**/{prefix}Cell_Phones_and_Accessories*.json{suffix}"
            for prefix in ("reviews_", "")
            for suffix in (".gz", "")
        ),
        read_mcauley_reviews,
    ),
    "ar_news_sanad_khaleej": Layout(("**/*khaleej*/**/*.txt",), read_class_file, class_size=1000),
}


def find_files(source: Path, layout: Layout) -> list[Path]:
    """Return the files of `layout` under `source`, without hidden ones such as macOS's `._x`."""
    for pattern in layout.patterns:
        paths = {path for path in source.glob(pattern, case_sensitive=False) if path.is_file()}
        if visible_paths := sorted(path for path in paths if not path.name.startswith(".")):
            return visible_paths
    return []


def read_documents(paths: list[Path], layout: Layout) -> Iterator[Document]:
    """Yield the documents in `paths`, or exit with a message that names an unreadable file."""
    for path in paths:
        try:
            yield from layout.read_file(path)
        except (OSError, EOFError, ValueError, SyntaxError, LookupError, TypeError) as error:
            sys.exit(f"error: cannot read {path} ({type(error).__name__}: {error}).")


def shuffle_documents(documents: Iterable[Document], class_size: int) -> list[tuple[str, str]]:
    """Return up to `class_size` labelled, non-empty `documents` per class, ordered by text hash.

    The result therefore depends on neither the order of the files nor a random generator.
    """
    heaps: dict[str, list[tuple[int, str, str]]] = {}
    for raw_text, label in documents:
        if label is not None and (text := raw_text.strip()):
            digest = hashlib.sha256(text.encode(errors="replace")).digest()
            heap = heaps.setdefault(label, [])
            push = heapq.heappush if len(heap) < class_size else heapq.heappushpop
            push(heap, (int.from_bytes(digest), text, label))
    return [(text, label) for _, text, label in sorted(row for h in heaps.values() for row in h)]


def write_documents(documents: list[tuple[str, str]], path: Path) -> None:
    """Write `documents` to `path` as gzipped JSON Lines, with no timestamp."""
    lines = (json.dumps({"text": text, "label": label}) + "\n" for text, label in documents)
    path.write_bytes(gzip.compress("".join(lines).encode(), compresslevel=6, mtime=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, metavar="SOURCE", help="the unpacked archives")
    parser.add_argument("output", type=Path, metavar="OUTPUT", help="the --data of sentclust grid")
    arguments = parser.parse_args()
    converted_count = 0
    for name, layout in LAYOUTS.items():
        paths = find_files(arguments.source, layout)
        documents = shuffle_documents(read_documents(paths, layout), layout.class_size)
        if not documents:
            print(f"{name}: not found (no document in {layout.patterns[0]})", file=sys.stderr)
            continue
        arguments.output.mkdir(parents=True, exist_ok=True)
        write_documents(documents, arguments.output / f"{name}.jsonl.gz")
        class_sizes = sorted(Counter(label for _, label in documents).items())
        print(f"{name}: {', '.join(f'{size:,} {label}' for label, size in class_sizes)}")
        converted_count += 1
    if not converted_count:
        sys.exit(f"error: {arguments.source} has no known corpus. Unpack the archives there.")


if __name__ == "__main__":
    main()
