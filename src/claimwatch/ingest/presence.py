"""Tells an inbox whose files were archived from one that is not there.

A file system keeps a source's folder when its files go, so an inbox without any is unmounted or mistyped. An object
store keeps no empty folder, so there the inbox only has to answer, and be one from which files have come.
"""

from fsspec import AbstractFileSystem
from sqlalchemy import Connection

from claimwatch.bundle import digest
from claimwatch.errors import Blocked, Unavailable
from claimwatch.ingest import inbox
from claimwatch.sources import NAMES
from claimwatch.warehouse.statements import execute

OBJECT_STORES = {"s3", "gcs", "gs", "abfs", "oss", "oci"}


def require_present(db: Connection, place: str) -> None:
    """For an inbox that has had files. Raises Unavailable, so that their absence is not taken for their removal."""
    store, root = inbox.located(place)
    protocols = {store.protocol} if isinstance(store.protocol, str) else set(store.protocol)
    key = {"place": digest(sorted(protocols), root)}
    if any(inbox.has_folder(store, root, name) for name in NAMES):
        execute(db, "insert into ledger.inbox values (:place) on conflict do nothing", **key)
        db.commit()
    elif protocols & OBJECT_STORES:
        if not (_answers(store, root) and execute(db, "ingest/is_known_inbox.sql", **key).scalar()):
            raise Unavailable(f"The inbox is not there: nothing lies under {root}. Check the inbox setting.")
    elif store.isdir(root):
        raise Unavailable(
            f"The inbox is not there: {root} has no source's folder. Check the inbox setting, and that its volume is"
            " mounted. If you archived its files, leave the source's empty folder in it."
        )
    else:
        raise Unavailable(f"The inbox is not there: {root}. Check the inbox setting, and that its volume is mounted.")


def require_files(place: str, names: list[str]) -> None:
    """For sources that have never had a file."""
    if not any(inbox.files(place, name) for name in names):
        store, root = inbox.located(place)
        state = "has no such file" if store.isdir(root) else "is not there"
        raise Blocked(
            f"The inbox has no source to run. It needs files in a folder named {', '.join(names)}, and {root} {state}."
        )


def _answers(store: AbstractFileSystem, root: str) -> bool:
    try:
        with inbox.passing_faults(root):
            store.ls(root)
    except OSError as error:
        # An empty listing is reported as not found. A missing bucket is too, but with the store's refusal as cause.
        return isinstance(error, FileNotFoundError) and not error.__cause__
    return True
