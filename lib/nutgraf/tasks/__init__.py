"""Executor functions from the rows of a cluster to result rows. None needs a JVM."""
