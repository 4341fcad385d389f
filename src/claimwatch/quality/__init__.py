"""Great Expectations suites on loaded tables, features and scores. Only verdicts and counts are kept."""
