"""The `catalogue-terms` detector: known terms, the user's seeds and terms from the corpus."""

from sentclust_plugins.detectors.catalogue.method import CatalogueDetector

__all__ = ["CatalogueDetector"]
