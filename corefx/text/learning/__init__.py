"""Training the front end: its templates, and a learner for each stage."""
