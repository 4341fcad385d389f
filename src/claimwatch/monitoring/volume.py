"""Counts claims by month of service, so that a feed that is drying up shows."""

from claimwatch.core.snapshot import Snapshot
from claimwatch.warehouse.statements import execute


def update(snapshot: Snapshot, versions: object) -> None:
    execute(snapshot.db, "delete from scores.volume where source = :source", source=snapshot.source.name)
    execute(snapshot.db, "monitoring/volume.sql", run_out_days=snapshot.source.run_out_days, **snapshot.params)
