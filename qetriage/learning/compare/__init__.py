"""`compare`: labels from a job that a translator has returned."""
