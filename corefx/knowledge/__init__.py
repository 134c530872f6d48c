"""What was mined from unlabelled text: word knowledge and the association table."""
