"""A study's items, options and pictures."""
