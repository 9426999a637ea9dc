"""The second witness: an entailment model, fine-tuned, that reads a source and its target together."""
