"""The run's report: one HTML page that holds only gated text and aggregates."""
