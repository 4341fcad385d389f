"""Runs PyOD in an environment of its own."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np


def pyod(rows: np.ndarray, *detectors: str) -> dict[str, np.ndarray]:
    """Each detector's scores by its name."""
    with TemporaryDirectory() as folder:
        np.save(f"{folder}/rows.npy", rows)
        uv = [os.environ.get("UV", "uv"), "run", "--quiet", "--isolated", "--no-project", "--with", "pyod"]
        script = Path(__file__).with_name("pyod_peer.py")
        arguments = [f"{folder}/rows.npy", f"{folder}/scores.npz", *detectors]
        subprocess.run([*uv, "python", "-W", "ignore", script, *arguments], check=True)
        return dict(np.load(f"{folder}/scores.npz"))
