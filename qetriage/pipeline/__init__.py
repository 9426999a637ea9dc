"""The one path from a file to its results, and the factory that readies it."""
