"""The extended model's switches, beside those that it shares with ASTI."""

from solver.interface import Switch

WHOLE, ELIMINATION = "whole", "elimination"
SCALING, SHADE, NUMBER, DISTRIBUTION, PARTS = "scaling", "shade", "number", "distribution", "parts"
SALIENCE = Switch("salience", "Visual salience", has_strength=True)
