"""Timelines: the key dates of a subject, each with sentences from its articles."""
