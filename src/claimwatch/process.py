"""How a process that works for claimwatch is set up, be it a command, a worker or an Airflow task."""

import atexit
import gc
import logging
import os


def tune_process() -> None:
    """Before the heavy libraries are imported."""
    # The collector would scan them over and over as they load, and for a second more at exit.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")  # threads that spin as they wait would starve other workers


def log_progress(level: int = logging.INFO) -> None:
    """To standard error."""
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("claimwatch").setLevel(level)
