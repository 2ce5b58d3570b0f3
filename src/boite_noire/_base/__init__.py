"""What everything uses: sentences, errors, the limit on thinking, and the hardware."""
