"""How close a synthetic corpus is to real text, how diverse, and how private."""
