"""A plugin distribution laid out as pip would install it."""

import os

GOOD = '''
import attrs
from sentclust import Weighting
print("chatter")

@attrs.frozen
class Root(Weighting):
    """The square root of the count."""
    def weigh(self, t):
        return t.tf ** 0.5

@attrs.frozen
class Crashes(Weighting):
    """Fails when it runs."""
    def weigh(self, t):
        raise KeyError("oops")
'''


def install(directory, name, entries, source=GOOD):
    """Lay out a distribution as pip would, and return an environment that finds it."""
    info = directory / f"{name}-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(entries)
    (directory / f"{name}.py").write_text(source)
    return {**os.environ, "PYTHONPATH": str(directory)}
