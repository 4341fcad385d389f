"""Optional code tables, shared by all sources and always known."""

from claimwatch.sources.declaration import Source

SOURCE = Source("reference", ())
