"""Hospital days on the Heritage Health Prize's files: a year of claims, then the next year's days."""
