"""Text to code: the report's model, and the best one that trains in minutes on a CPU."""
