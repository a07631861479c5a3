"""Respondents, their responses, and reports on their errors."""
