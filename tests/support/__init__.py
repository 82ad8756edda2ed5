"""What the stories share: an owner, their guests, and the mail between them."""
