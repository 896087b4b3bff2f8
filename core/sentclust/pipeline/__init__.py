"""Executing a pipeline: documents to vectors, clusters and scores. Start reading at `runner`."""
