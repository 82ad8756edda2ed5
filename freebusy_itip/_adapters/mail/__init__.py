"""Mail out by SMTP, and in by IMAP or LMTP."""
