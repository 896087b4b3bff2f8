"""A script that loads a workbook from standard input and pickles its sheets to standard output.

It runs in a child process because calamine aborts if it cannot allocate a sheet, and a small file
can require gigabytes through one distant cell or one long string that many cells share.
"""

import pickle
import sys
from typing import Any

import python_calamine as calamine

MAX_MEMORY_BYTES = 8 * 10**9


def load_sheets(max_cells: int) -> dict[str, Any]:
    """Return the rows and the first cell's coordinates of each visible sheet, by name."""
    workbook, sheets = calamine.CalamineWorkbook.from_filelike(sys.stdin.buffer), {}
    for metadata in workbook.sheets_metadata:
        if metadata.visible == calamine.SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=False)
            if sheet.height * sheet.width > max_cells:
                raise MemoryError
            sheets[metadata.name] = (sheet.to_python(), sheet.start or (0, 0))
    return sheets


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    pickle.dump(load_sheets(int(sys.argv[1])), sys.stdout.buffer)
