"""How far to trust the estimates: tail measures, intervals and the audit. Numbers only."""
