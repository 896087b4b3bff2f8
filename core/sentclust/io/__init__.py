"""Reading inputs into a `Corpus`, and writing tables. See docs/reference/formats.md."""
