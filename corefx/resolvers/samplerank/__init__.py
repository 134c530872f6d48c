"""The partition-wise resolver of Wick & McCallum 2009, as printed and as improved."""
