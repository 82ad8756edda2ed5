"""Our mail and calendar writes, against software that others wrote."""
