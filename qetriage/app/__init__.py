"""`app`: the daemon, and pages for the whole job in a browser."""
