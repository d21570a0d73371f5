"""Archive-wide counts and word vectors, computed on Arrow batches that Spark distributes."""
