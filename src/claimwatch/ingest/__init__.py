"""From inbox files to raw tables, with a ledger and a quarantine. Knows no particular source."""
