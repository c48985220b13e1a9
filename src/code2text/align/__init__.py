"""Aligned generation: briefs, restyling, a code check and the choice of a set."""
