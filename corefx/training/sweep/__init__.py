"""A grid of settings, each fitted and scored, in a folder that a killed run can resume from."""
