"""Jinja templates of the handout and the feedback."""
