"""The folder daemon: scans find files, the ledger queues and remembers them, worker processes triage them."""
