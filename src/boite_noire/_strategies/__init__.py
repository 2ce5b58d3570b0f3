"""Which port to fire. `docs/strategies.md` describes the strategies."""
