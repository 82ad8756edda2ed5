"""The ways in. Each only makes inputs and shows results."""
