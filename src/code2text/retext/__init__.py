"""Code2ReText: drafts restyled in a loop until LabelGuard takes them for human."""
