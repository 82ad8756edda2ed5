"""Checking the signatures on a mail: DKIM, with keys from DNS, and S/MIME."""
