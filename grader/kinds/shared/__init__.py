"""The mathematics from which kinds are built."""
