"""LTI 1.3: launches from an LMS, and scores back to it."""
