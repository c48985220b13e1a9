"""Texts as vectors: the encoders, their cache, and neighbour search in Qdrant."""
