"""Affine and Set Transformation Induction (Kunda, McGreggor and Goel, 2013). No Django."""
