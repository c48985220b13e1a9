"""Asking a language model for texts: over HTTP or in-process, with every answer saved."""
