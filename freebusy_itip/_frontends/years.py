"""A year outside these is a slip of the hand, and date arithmetic on it may overflow."""

YEARS = range(1970, 3000)
