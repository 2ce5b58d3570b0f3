"""Which boards fit these shots. `docs/deduction.md` explains the method."""
