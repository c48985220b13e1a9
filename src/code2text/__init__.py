"""Synthetic coded texts from a nomenclature's notice, and what they bring to a classifier."""
