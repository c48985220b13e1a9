"""The folder that is handed out, and the last check of its files."""
