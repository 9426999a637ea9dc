"""The machine around us: its terminal, folders, cores, addresses and cache."""
