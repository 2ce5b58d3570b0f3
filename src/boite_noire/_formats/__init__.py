"""Readers and writers of what users bring and keep. `docs/files.md` describes the formats."""
