"""What unlabelled text says about words: which ones corefer, and which are alike."""
