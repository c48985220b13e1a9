"""LabelGuard: the discriminator between human and LLM texts."""
