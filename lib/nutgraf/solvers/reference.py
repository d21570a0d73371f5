"""The equations of "Integrating sentence similarity as a constraint for multi-document summarization", in PuLP."""

from collections import defaultdict

from nutgraf.solvers.problem import CoverageProblem, Solution


def solve_coverage(problem: CoverageProblem) -> Solution:
    """Return an optimal solution of `problem`, computed by HiGHS. Variables are named as in the paper."""
    import pulp

    sentences = range(len(problem.lengths))
    if not sentences:
        return Solution([], 0, True)
    sentences_by_concept: dict[int, list[int]] = defaultdict(list)  # Occ_ij
    sentences_by_group: dict[int, list[int]] = defaultdict(list)  # Cls_jk
    for j in sentences:
        sentences_by_group[int(problem.groups[j])].append(j)
        for i in problem.get_concepts(j):
            sentences_by_concept[i].append(j)

    ilp = pulp.LpProblem("coverage", pulp.LpMaximize)
    s = {j: ilp.add_variable(f"s{j}", cat="Binary") for j in sentences}
    c = {i: ilp.add_variable(f"c{i}", cat="Binary") for i in sentences_by_concept}
    w, rep, length = problem.weights.tolist(), problem.bonuses.tolist(), problem.lengths.tolist()

    ilp += pulp.lpSum(w[i] * c[i] for i in c) + pulp.lpSum(rep[j] * s[j] for j in s)  # (5)
    ilp += pulp.lpSum(length[j] * s[j] for j in s) <= problem.budget  # (1)
    for i in c:
        for j in sentences_by_concept[i]:
            ilp += s[j] <= c[i]  # (2)
        ilp += pulp.lpSum(s[j] for j in sentences_by_concept[i]) >= c[i]  # (3)
    for group in sentences_by_group.values():
        ilp += pulp.lpSum(s[j] for j in group) <= 1  # (4)

    # HiGHS returns zeros if its thread count changes within a process, and by default stops short of the optimum.
    result = ilp.solve(pulp.HiGHS(msg=False, threads=1, gapRel=0))
    selected = [j for j in sentences if (s[j].value() or 0) > 0.5]
    return Solution(selected, problem.compute_value(selected), result.status == pulp.LpSolveStatus.Optimal)
