"""Who is speaking: quotations, turns and speakers."""
