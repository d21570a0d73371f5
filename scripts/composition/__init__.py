"""Training of the default method's packaged models. `scripts/rebuild_composition_models.py` runs it."""
