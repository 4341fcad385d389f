"""What member scorers share on dated sources: records, features, outcomes, examples and scoring."""
