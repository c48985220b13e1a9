"""Coded texts, real and synthetic."""
