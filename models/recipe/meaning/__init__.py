"""Trains the model that reads a source and its target together."""
