"""The driver of training: from a corpus to a pipeline."""
