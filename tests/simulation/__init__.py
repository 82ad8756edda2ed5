"""The real service among unruly people and failing servers, for weeks that a seed replays."""
