"""Everything that needs no I/O and no clock."""
