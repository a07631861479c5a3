"""The extended model: ASTI with the remedies that its authors proposed, and more visual mechanisms. No Django."""
