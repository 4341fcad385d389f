"""Great Expectations suites on loaded tables, features and scores. Only counts go in, and only counts are kept."""
