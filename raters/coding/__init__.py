"""The blind passes, agreement, negotiation and adjudication."""
