"""The one mechanism behind every question: steps, their rules and mistakes, and how they mark."""
