"""What the service needs in order to text the owner."""

from typing import Protocol


class Texter(Protocol):
    def send(self, subject: str, text: str) -> None:
        """Raises TryLater, naming the cause and the cure but no token, if the text did not go."""
