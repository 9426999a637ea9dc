"""Rebuilds the shipped models: `python -m models.recipe --data DIR --work DIR`."""
