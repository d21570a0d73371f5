"""Algorithms shared by the methods.

Neither these nor the methods call BLAS on floats: its sums depend on the thread count, which could flip a near tie.
"""
