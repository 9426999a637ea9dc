"""The machine around us: its terminal, files, cores, addresses, libraries and cache."""
