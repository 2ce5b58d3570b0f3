"""Check the record of a proof: that its claims add up, and that they can be proven again."""
