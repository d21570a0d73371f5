"""Output directories: atomic commit, run manifests and checkpoints."""
