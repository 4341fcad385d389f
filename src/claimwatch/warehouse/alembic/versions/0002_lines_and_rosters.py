"""The tables of release 0.2."""

from alembic import op

from claimwatch.warehouse.migrations import run_folder

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    run_folder(op.get_bind(), "migrations/0002")
