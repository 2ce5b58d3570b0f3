"""The commands that run to their end without a conversation."""
