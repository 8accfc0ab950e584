"""Changes to a running study that can be too large for one transaction, since saves would wait for it."""
