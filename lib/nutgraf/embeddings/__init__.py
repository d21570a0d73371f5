"""Sentence encoders, and paraphrase groups over their similarities."""
