"""Holds a run still at a chosen write, so that a fault can strike exactly there."""

from contextlib import closing, contextmanager

import psycopg2

from tests.scheduler import eventually
from tests.site import run_as_admin


@contextmanager
def paused_before(site, table):
    """Writes to the table wait inside the block. Yields a function that waits until one does."""
    run_as_admin(
        site.url,
        "create or replace function pause() returns trigger language plpgsql as"
        " $$ begin perform pg_advisory_xact_lock_shared(1); return new; end $$",
        f"create or replace trigger pause after insert or update on {table} for each row execute function pause()",
    )
    waiting = "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'advisory'"
    with closing(psycopg2.connect(site.url)) as holder:
        holder.cursor().execute("select pg_advisory_lock(1)")
        yield lambda runs=1: eventually(lambda: site.value(waiting) >= runs)
    run_as_admin(site.url, "drop function pause cascade")
