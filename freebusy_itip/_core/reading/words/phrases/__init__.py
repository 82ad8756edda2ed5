"""The phrases that name a row, a day, a time, a length or a zone. Each module reads one kind."""
