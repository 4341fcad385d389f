"""What the two member scorers share on dated sources: records, features, labels, examples and scoring."""
