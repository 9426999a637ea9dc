"""XLIFF and its dialects: read with expat, spliced into the original bytes, verified with lxml."""
