"""A frozen transformer as a source of evidence, for `effort="max"`."""
