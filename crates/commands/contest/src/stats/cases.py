"""Prints cases.json. It was run with SciPy 1.17.1 and scikit-posthocs 0.19.0."""

import json
import random

import numpy as np
import scikit_posthocs
from scipy import stats

# Blocks, generators, and how many different scores there are: few give many ties.
SHAPES: list[tuple[int, int, int]] = [
    (2, 3, 1000), (5, 3, 1000), (10, 3, 3), (10, 2, 1000), (12, 2, 3), (8, 4, 4),
    (20, 5, 1000), (20, 6, 3), (6, 6, 2), (60, 4, 12), (3, 8, 5),
]


def case(scores: list[list[int]]) -> dict[str, object]:
    table = np.array(scores, dtype=float)
    upper = np.triu_indices(table.shape[1], 1)
    return {
        "scores": scores,
        "mean_ranks": stats.rankdata(-table, axis=1).mean(axis=0).tolist(),
        "friedman": [float(value) for value in stats.friedmanchisquare(*table.T)] if table.shape[1] > 2 else None,
        "conover": scikit_posthocs.posthoc_conover_friedman(table).to_numpy()[upper].tolist(),
        "holm": scikit_posthocs.posthoc_conover_friedman(table, p_adjust="holm").to_numpy()[upper].tolist(),
    }


dice = random.Random(2023)
tables = [
    [[dice.randrange(levels) + tool * (levels // 4) for tool in range(generators)] for _ in range(blocks)]
    for blocks, generators, levels in SHAPES
]
tables.append([[3, 2, 1]] * 4)
print("[\n" + ",\n".join(json.dumps(case(table), separators=(",", ":")) for table in tables) + "\n]")
