"""A simulated month of a consultant's scheduling, through the real daemon. See docs/month.md."""
