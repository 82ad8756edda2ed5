"""From working hours and busy time to slots."""
