"""Process-level services: diagnostics, signals, threads and compiled kernels."""
