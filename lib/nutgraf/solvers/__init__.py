"""The budgeted maximum coverage problem and its two exact solvers, independent of text processing."""

from nutgraf.solvers import native, reference
from nutgraf.solvers.problem import CoverageProblem, Solution

SOLVERS = {"native": native.solve_coverage, "pulp": reference.solve_coverage}

__all__ = ["SOLVERS", "CoverageProblem", "Solution"]
