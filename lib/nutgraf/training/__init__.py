"""Fitting the concept model to articles and their references. Nothing here needs Spark."""
