"""Maximum input sizes, which docs/reference/formats.md states, and batch sizes."""

MB = 1_000_000

MAX_DOCUMENT_BYTES = 10 * MB
MAX_ROW_BYTES = 20 * MB
MAX_LINE_BYTES = 64 * MB
MAX_JSON_DOCUMENT_BYTES = 500 * MB
MAX_UNPACKED_BYTES = 1000 * MB
MAX_COMPRESSION_RATIO = 20  # Applies above MAX_UNPACKED_BYTES. Natural text has a ratio near 3.
MAX_ARCHIVE_MEMBERS = 200_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 30_000_000
MAX_MATRIX_COLUMNS = 5_000_000
MAX_MATRIX_ENTRIES = 500_000_000

BATCH_BYTES = 4 * MB
BATCH_ROWS = 50_000
CACHE_BYTES = 64 * MB  # `read_batches` parses an input of up to this size only once.


def format_megabytes(byte_count: int) -> str:
    """Format `byte_count` for a message."""
    return f"{byte_count / MB:,.0f} MB"
