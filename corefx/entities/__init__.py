"""What is known of whole entities, such as their names."""
