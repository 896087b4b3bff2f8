"""The objects that `run` and `predict` return, and the summaries derived from them."""
