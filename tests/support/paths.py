"""Directories that the tests read."""

from pathlib import Path

import sentclust

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
SAMPLES = Path(sentclust.__file__).parent / "samples"
