"""Stores what was scored as changes, and publishes it by date. Knows no particular scorer."""
