"""The built-in catalogue of aspects: model-written, one TOML file per domain."""

from pathlib import Path

from sentclust import Catalogue

builtin = Catalogue(
    Path(__file__).parent, "Aspects of common review domains, in English and Arabic."
)
