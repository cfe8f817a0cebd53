"""An assignment's way from spec to variant, to handout, to the marks of one submission."""
