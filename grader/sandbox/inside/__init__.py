"""What runs in the confined process. It is loaded by itself, and imports nothing of the grader."""
