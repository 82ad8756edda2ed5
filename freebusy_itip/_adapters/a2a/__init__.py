"""A2A 1.0, as both sides of it need it. See docs/a2a.md.

`wire` is the data parts, `tasks` wraps them in the protocol's messages, `card` signs and verifies, and
`client` calls a peer. Only `account` may be imported without the `a2a` extra.
"""
