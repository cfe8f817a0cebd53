"""The site that `grade serve` runs."""
