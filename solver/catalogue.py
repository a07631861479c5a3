"""The models on offer, by name."""

from solver.asti.ablation import ASTI

MODELS = {model.name: model for model in (ASTI,)}
