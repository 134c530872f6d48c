"""The driver: from inputs to results."""
