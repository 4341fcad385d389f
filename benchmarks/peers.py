"""Runs PyOD in an environment of its own."""

import os
import signal
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np


def pyod(rows: np.ndarray, *detectors: str, most_seconds: int = 0) -> dict[str, np.ndarray]:
    """Each detector's scores by its name, and its time by "NAME seconds". Nothing, if they ran out of time."""
    with TemporaryDirectory() as folder:
        np.save(f"{folder}/rows.npy", rows)
        uv = [os.environ.get("UV", "uv"), "run", "--quiet", "--isolated", "--no-project", "--with", "pyod"]
        script = Path(__file__).with_name("pyod_peer.py")
        arguments = [f"{folder}/rows.npy", f"{folder}/scores.npz", str(most_seconds), *detectors]
        done = subprocess.run([*uv, "python", "-W", "ignore", script, *arguments])
        if done.returncode in (-signal.SIGALRM, 128 + signal.SIGALRM):
            return {}
        done.check_returncode()
        return dict(np.load(f"{folder}/scores.npz"))
