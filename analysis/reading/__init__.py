"""Turning the response files that researchers have into respondents. Start at `responses.read_responses`."""
