"""Scoring on a Dask cluster. Batches of text go out, estimates come back, and all else stays here.

Each worker loads its own copy of the model. One that has our version and our model is given a Dask
resource named after both, and every task asks for that resource, so no other worker is ever sent text.
"""

from qetriage.cluster.dispatch import ClusterError, connect

__all__ = ["ClusterError", "connect"]
