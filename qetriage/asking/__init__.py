"""What the second engine and the second opinion share: one chat client, the limits, and kept answers."""
