"""The jobs. Each is a function `run_<job>(spark, settings, progress)` that returns a JobResult and prints nothing."""
