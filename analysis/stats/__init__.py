"""The statistics of the report, as plain functions on arrays. `analysis.Analysis` puts them together."""
