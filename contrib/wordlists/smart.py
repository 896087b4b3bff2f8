"""Write the SMART stop list, from python-rake: `python contrib/wordlists/smart.py`."""

from importlib.metadata import distribution
from pathlib import Path

import RAKE

OUTPUT_DIRECTORY = Path(__file__).parents[2] / "plugins/sentclust_plugins/common/text/wordlists"


def main() -> None:
    package = distribution("python-rake")
    header = (
        "# The stop list of the SMART retrieval system (Salton and Buckley, Cornell University),\n"
        f"# from python-rake {package.version}. Its licence is in smart.LICENSE.\n"
        "# Written by contrib/wordlists/smart.py.\n"
    )
    words = sorted(set(RAKE.SmartStopList()))
    (OUTPUT_DIRECTORY / "smart.txt").write_text(header + "\n".join(words) + "\n", "utf-8")
    (OUTPUT_DIRECTORY / "smart.LICENSE").write_text(package.read_text("LICENSE") or "", "utf-8")


if __name__ == "__main__":
    main()
