"""The online learner behind scikit-learn's interface."""
