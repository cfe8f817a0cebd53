"""A class: its variants, its gradebook, and its marks."""
