from server_fixtures.cyrus import cyrus

__all__ = ["cyrus"]
