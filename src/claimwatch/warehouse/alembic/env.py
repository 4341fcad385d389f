"""Runs the revisions inside the transaction of the connection that claimwatch hands over."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table_schema="ledger")
context.run_migrations()
