"""Clustering of loose articles into stories, on Arrow batches."""
