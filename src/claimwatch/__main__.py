"""`python -m claimwatch`."""

from claimwatch.cli import app

app(prog_name="claimwatch")
