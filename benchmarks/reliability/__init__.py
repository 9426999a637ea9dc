"""Fits a model's `reliability.json`, and measures how true its summaries are."""
