"""Scores a table with PyOD's detectors, with 20 neighbours and otherwise their defaults.

PyOD does not install beside claimwatch, so this runs in an environment of its own:
uv run --isolated --no-project --with pyod python benchmarks/pyod_peer.py ROWS.npy SCORES.npz DETECTOR...
"""

import inspect
import sys
from importlib import import_module

import numpy as np


def main(rows_file: str, scores_file: str, *names: str) -> None:
    rows, found = np.load(rows_file), {}
    detectors = {name: getattr(import_module(f"pyod.models.{name.lower()}"), name) for name in names}
    for name, detector in detectors.items():
        wanted = {"random_state": 0, "n_neighbors": 20}
        options = {key: value for key, value in wanted.items() if key in inspect.signature(detector).parameters}
        found[name] = detector(**options).fit(rows).decision_scores_
    np.savez(scores_file, **found)


if __name__ == "__main__":
    main(*sys.argv[1:])
