"""The bank: specs that `grade start` knows by name."""
