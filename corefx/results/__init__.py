"""What the user gets: resolutions, rewriting and views."""
