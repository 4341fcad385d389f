"""What 2.5 million invented NCCI pairs add to a first run of the synthetic plan, in CPU seconds with Postgres's.

It reads /proc, and so needs Linux.

python -m benchmarks.ncci_pairs [--scale X]
"""

import argparse
import os
import time
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.warehoused import throwaway_postgres
from claimwatch import pipeline, synthetic
from claimwatch.settings import Settings
from claimwatch.warehouse.statements import execute

AS_OF, PAIRS, FILES = date(2025, 6, 20), 2_500_000, 4
HEADER = "Notice\r\nColumn 1\tColumn 2\t*=in existence\tEffective\tDeletion\tModifier\tPTP Edit Rationale\r\n"


def write_pairs(folder: Path, billed: np.ndarray) -> None:
    """Among 10,000 codes, which include those billed."""
    random = np.random.default_rng(0)
    codes = np.union1d(billed, random.integers(10_000, 99_999, 10_000).astype(str))
    first, second = np.divmod(np.sort(random.choice(len(codes) ** 2, PAIRS, replace=False)), len(codes))
    pairs = pd.DataFrame({"first": codes[first], "second": codes[second]}).assign(
        old="",
        effective=random.integers(1996, 2025, PAIRS) * 10_000 + 101,
        deleted=random.choice(["*", "*", "20241231"], PAIRS),
        indicator=random.integers(2, size=PAIRS),
        rationale="Standards of medical / surgical practice",
    )
    folder.mkdir()
    for number, rows in enumerate(np.array_split(np.arange(PAIRS), FILES), 1):
        text = pairs.iloc[rows].to_csv(sep="\t", header=False, index=False, lineterminator="\r\n")
        (folder / f"ccipra-v310r0-f{number}.txt").write_text(HEADER + text)


def first_run(url: str, settings: Settings) -> tuple[float, np.ndarray]:
    """Its seconds, and the services that were billed."""
    with pipeline.warehouse(url, settings) as db:
        execute(db, "set max_parallel_workers_per_gather = 0")  # so that one process does all of the server's work
        server, start = execute(db, "select pg_backend_pid()").scalar_one(), time.process_time()
        pipeline.run(db, settings, "claims", AS_OF)
        ticks = sum(map(int, Path(f"/proc/{server}/stat").read_text().rpartition(")")[2].split()[11:13]))
        seconds = time.process_time() - start + ticks / os.sysconf("SC_CLK_TCK")
        hits = execute(db, "select count(*) from reporting.claim_rule_hit where rule = 'unbundled'").scalar_one()
        print(f"{seconds:.1f} s, with {hits:,} unbundled claims", flush=True)
        billed = execute(db, "select distinct service from core.claim_line where service is not null").scalars()
        return seconds, np.array(list(billed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    with throwaway_postgres() as server:
        settings = Settings(home=server.home, inbox=str(inbox := server.home / "inbox"))
        synthetic.generate(inbox, "claims", parser.parse_args().scale, end=AS_OF, nights=0)
        without, billed = first_run(server.url("plain"), settings)
        write_pairs(inbox / "reference", billed)
        print(f"The pairs add {first_run(server.url('paired'), settings)[0] / without - 1:.1%}")


if __name__ == "__main__":
    main()
