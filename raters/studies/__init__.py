"""Accounts, studies, and who may do and see what in them."""
