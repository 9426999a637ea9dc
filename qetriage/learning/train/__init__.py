"""`train`: a model for the user's own label."""
