"""How good a classifier is, which settings to train it with, and how much synthetic text helps."""
