"""What guests and the owner read."""
