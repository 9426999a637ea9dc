"""Flag the worthless tail of machine-translated files."""

__version__ = "0.1.0"
