"""DataFrame stages, one module each."""
