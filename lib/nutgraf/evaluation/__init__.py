"""ROUGE equal to ROUGE-1.5.5, and the statistics that compare methods by it."""

from nutgraf.evaluation.scorer import METRICS, References, Score, format_signature, rouge

__all__ = ["METRICS", "References", "Score", "format_signature", "rouge"]
