"""A client's approved translations: read once into an index, and asked about each segment."""

from qetriage.memory.index import Index
from qetriage.memory.recall import IDS, Memory, Recollection

__all__ = ["IDS", "Index", "Memory", "Recollection"]
