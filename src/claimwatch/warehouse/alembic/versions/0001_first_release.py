"""The tables of release 0.1."""

from alembic import op

from claimwatch.warehouse.migrations import run_folder

revision = "0001"
down_revision = None


def upgrade() -> None:
    run_folder(op.get_bind(), "migrations/0001")
