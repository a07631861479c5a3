"""The models on offer, by name."""

from solver.asti.ablation import ASTI
from solver.extended.ablation import EXTENDED

MODELS = {model.name: model for model in (ASTI, EXTENDED)}
