"""What is wrong with the real data, before anything is built on it."""
