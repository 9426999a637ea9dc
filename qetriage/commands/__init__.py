"""What the file commands do, print and exit with."""
