"""Postgres: connections, statements, COPY in and out, locks and migrations."""
