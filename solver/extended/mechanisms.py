"""The extended model's switches, beside those that it shares with ASTI."""

from solver.interface import Switch

WHOLE, ELIMINATION = "whole", "elimination"
SCALING, SHADE, NUMBER, DISTRIBUTION, PARTS = "scaling", "shade", "number", "distribution", "parts"
SALIENCE = Switch(
    "salience", "Visual salience", strength_help="At 1 it sways a close decision, and at 5 most decisions."
)
NOISE = Switch(
    "noise", "Decision noise", strength_help="At 1 each option is chosen as often as it seems right.", is_random=True
)
