"""What to tell someone whose assistant is to talk to ours."""
