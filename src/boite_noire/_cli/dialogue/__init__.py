"""The commands that hold a conversation: `play` and `assist`."""
