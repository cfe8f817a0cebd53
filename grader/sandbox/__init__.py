"""Runs students' code in another process, confined, and returns plain values."""
