"""Models that take the test, and the model coder."""
