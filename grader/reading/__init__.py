"""Typed text to values and expressions. Nothing here knows what the right answer is."""
