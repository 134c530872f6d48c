"""Mining word knowledge and associations from unlabelled text."""
