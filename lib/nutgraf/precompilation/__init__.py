"""Ahead-of-time compilation of the kernels, into the installation."""
