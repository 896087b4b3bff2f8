"""One reader per input format. Each yields the rows of a `Source` in batches."""
