"""Times claimwatch beside its peers on generated files, and prints a Markdown table."""

import argparse
import os
import platform
from importlib import import_module

from benchmarks.speed.harness import Bench, Line
from claimwatch.services.scratch import throwaway_postgres
from claimwatch.sources import NAMES

CASES = (
    "commands",
    "hhp_load",
    "cclf",
    "hhp_features",
    "bsa",
    "neighbours",
    "mimic",
    "nights",
    "synpuf",
    "dag",
    "workers",
    "growth",
    "pages",
    "everyday",
)


def row(line: Line) -> str:
    ours, peer = line.ours, line.peer
    cells = [line.work, f"{ours.seconds:.3g}", f"{ours.peak_mb:,.0f}" if ours.peak_mb else "", line.peer_name]
    cells += [f"{peer.seconds:.3g}", f"{ours.seconds / peer.seconds:.3g}"] if peer else ["", ""]
    return f"| {' | '.join(cells)} |"


parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
parser.add_argument("--only", nargs="+", choices=CASES, default=CASES)
parser.add_argument("--scale", type=float, default=1, help="1 is the size of the real files")
parser.add_argument("--seed", type=int, default=2027)
parser.add_argument("--sources", nargs="+", choices=NAMES, default=NAMES, help="for the growth case")
options = parser.parse_args()

print(f"Scale {options.scale:g}, seed {options.seed}; {os.cpu_count()} cores, {platform.machine()}\n")
print("| Work | Seconds | Peak MB | Peer | Peer's seconds | Ours / peer |\n|---|--:|--:|---|--:|--:|", flush=True)
for case in options.only:
    with throwaway_postgres() as postgres:
        bench = Bench(postgres, options.scale, options.seed, options.sources)
        for line in import_module(f"benchmarks.speed.{case}").lines(bench):
            print(row(line), flush=True)
