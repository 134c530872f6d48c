"""Mention attributes, and the comparisons between mentions that resolvers are made of."""
