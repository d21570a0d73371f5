"""The pandas API: the stages of the `stories` and `summarize` jobs, on worker processes in place of Spark."""
