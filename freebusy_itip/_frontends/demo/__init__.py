"""The demo: the real engine on embedded servers."""
