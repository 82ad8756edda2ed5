"""The decisions, by subject, and the gate."""
