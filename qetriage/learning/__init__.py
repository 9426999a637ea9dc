"""Evaluating and training on labelled translations, and making labels from returned work."""
