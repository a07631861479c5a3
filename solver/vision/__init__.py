"""Image operations and preparation, shared by the models. No Django."""
