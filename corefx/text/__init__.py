"""From raw text to mentions: tokens, sentences, tags, parses and the mention detector."""
