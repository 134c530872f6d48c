"""Compiled kernels, built from csrc/. Private: they trust their callers to validate."""
