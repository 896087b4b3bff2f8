"""Write the tagger's lexicon, from TextBlob: `python contrib/wordlists/tagger_lexicon.py`."""

import gzip
import re
from collections import defaultdict
from importlib.metadata import Distribution, distribution
from pathlib import Path

OUTPUT_DIRECTORY = Path(__file__).parents[2] / "plugins/sentclust_plugins/tokenizers/lexicon"

# Participles have their own tag, because the tagger often retags them as adjectives in context.
PENN_TAGS_BY_UNIVERSAL_TAG = {
    "ADJ": "JJ JJR JJS",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD",
    "PART": "TO",
    "PARTICIPLE": "VBG VBN",
    "PRON": "PRP PRP$ WP WP$ EX",
    "PROPN": "NNP NNPS",
    "VERB": "VB VBD VBP VBZ",
}

# The tokenizers split at hyphens and full stops, so only purely alphabetic entries can match.
ENTRY_PATTERN = re.compile(r"(?P<word>[A-Za-z]+) (?P<tag>[A-Z$]+)\S*")
COMMENT_PREFIX = ";;; "


def format_lexicon(source_lines: list[str]) -> str:
    """Convert TextBlob's `source_lines` to one line per universal tag: the tag, then its words."""
    universal_tags = {
        penn_tag: universal_tag
        for universal_tag, penn_tags in PENN_TAGS_BY_UNIVERSAL_TAG.items()
        for penn_tag in penn_tags.split()
    }
    words_by_tag = defaultdict(set)
    for line in source_lines:
        entry = ENTRY_PATTERN.fullmatch(line)
        if entry and entry["tag"] in universal_tags:
            words_by_tag[universal_tags[entry["tag"]]].add(entry["word"])
    return "".join(f"{tag} {' '.join(sorted(words_by_tag[tag]))}\n" for tag in sorted(words_by_tag))


def format_license(source_lines: list[str], package: Distribution) -> str:
    """Return the credits in the comments of `source_lines`, followed by `package`'s licence."""
    comments = [line for line in source_lines if line.startswith(COMMENT_PREFIX)]
    credit = "\n".join(line.removeprefix(COMMENT_PREFIX).strip() for line in comments).strip()
    return (
        f"english.txt.gz is derived from the lexicon of TextBlob {package.version} by\n"
        "contrib/wordlists/tagger_lexicon.py, which keeps the plain words and renames the tags.\n\n"
        f"{credit}\n\nThe CC-BY licence: https://creativecommons.org/licenses/by/3.0/\n\n"
        f"TextBlob's licence:\n\n{package.read_text('licenses/LICENSE')}"
    )


def main() -> None:
    package = distribution("textblob")
    source_path = Path(str(package.locate_file("textblob/en/en-lexicon.txt")))
    source_lines = source_path.read_text("utf-8").splitlines()
    compressed_lexicon = gzip.compress(format_lexicon(source_lines).encode(), mtime=0)
    (OUTPUT_DIRECTORY / "english.txt.gz").write_bytes(compressed_lexicon)
    (OUTPUT_DIRECTORY / "LICENSE").write_text(format_license(source_lines, package), "utf-8")


if __name__ == "__main__":
    main()
