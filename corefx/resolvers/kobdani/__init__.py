"""A-INF, SUCRE and UNSEL: the resolvers of Kobdani et al. 2011."""
