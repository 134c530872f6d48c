"""Showing results to people: rewriting, terminal output, HTML pages and plots."""
