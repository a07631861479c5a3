"""The booklet's pages."""
