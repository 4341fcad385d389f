"""What 2.5 million invented NCCI pairs add to a first run of the synthetic plan, in CPU seconds with Postgres's.

Their load and their rule are timed apart, as two whole runs differ by more than that. It needs Linux's /proc.

python -m benchmarks.ncci_pairs [--scale X]
"""

import argparse
import os
import time
from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sqlalchemy import Connection

from claimwatch import pipeline, synthetic
from claimwatch.services.scratch import throwaway_postgres
from claimwatch.settings import Settings
from claimwatch.warehouse.statements import avoiding, execute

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


def cpu_seconds(db: Connection, work: Callable[[], object]) -> float:
    server = Path(f"/proc/{execute(db, 'select pg_backend_pid()').scalar_one()}/stat")

    def spent() -> float:
        ticks = sum(map(int, server.read_text().rpartition(")")[2].split()[11:13]))
        return time.process_time() + ticks / os.sysconf("SC_CLK_TCK")

    start = spent()
    work()
    return spent() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    with throwaway_postgres() as server:
        settings = Settings(home=server.home, inbox=str(inbox := server.home / "inbox"))
        synthetic.generate(inbox, "claims", parser.parse_args().scale, end=AS_OF, nights=0)
        with pipeline.warehouse(server.url("benchmark"), settings) as db:
            execute(db, "set max_parallel_workers_per_gather = 0")  # so that one process does all of the server's work
            run, params = partial(pipeline.run, db, settings, "claims", AS_OF), {"source": "claims", "as_of": AS_OF}
            whole = cpu_seconds(db, partial(run, pipeline.Step.INGEST))
            billed = execute(db, "select distinct service from raw.medical_claim where service is not null").scalars()
            write_pairs(inbox / "reference", np.array(list(billed)))
            load = cpu_seconds(db, partial(run, pipeline.Step.INGEST))
            whole += cpu_seconds(db, run)
            members = list(execute(db, "select distinct member_id from core.claim").scalars())
            execute(db, "claim_anomaly/checked.sql", members=members, **params)
            with avoiding(db, "mergejoin", "nestloop"):
                rule = cpu_seconds(db, partial(execute, db, "rules/unbundled.sql"))
    print(f"Load {load:.1f} s, rule {rule:.1f} s, all else {whole - rule:.1f} s: {(load + rule) / (whole - rule):.1%}")


if __name__ == "__main__":
    main()
