"""Serving other people's assistants, on the web listener. See docs/a2a.md.

`routes` has the two addresses, `callers` says who is calling, and `methods` answers. The SDK is loaded only
once an owner with peers is called, so the guest page runs without it.
"""
