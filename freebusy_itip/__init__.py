"""A self-hosted scheduling assistant that speaks CalDAV, iTIP and iMIP."""
