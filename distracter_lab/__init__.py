"""The site: settings, URLs, the command line, and whatever spans the layers."""

__version__ = "0.1.0"
