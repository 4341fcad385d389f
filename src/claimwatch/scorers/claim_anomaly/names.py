"""Codes in words."""

import re
from collections.abc import Mapping
from functools import cache

from claimwatch import codes

Dictionary = Mapping[tuple[str, str], str]
"""A source's own descriptions, by field and code."""

NOUNS = {
    "principal_diagnosis": "diagnosis",
    "drg": "DRG",
    "procedures": "procedure",
    "services": "service",
    "modifiers": "modifier",
}


def description(field: str, code: str, dictionary: Dictionary) -> str | None:
    published = {"principal_diagnosis": codes.describe, "procedures": codes.describe_procedure}.get(field)
    return dictionary.get((field, code)) or (published(code) if published else None)


def name(field: str, code: str, dictionary: Dictionary) -> str:
    """The description as it would stand in a sentence, or else the code."""
    words = description(field, code, dictionary)
    if not words:
        return f"{NOUNS[field]} {code.rpartition(':')[2]}"
    return _in_sentence(field, words)


@cache
def _in_sentence(field: str, words: str) -> str:
    # A diagnosis may hold a surname, but ICD-10's procedures capitalise every word.
    capitals = r"\b[A-Z](?=[a-z])" if field == "procedures" else r"^[A-Z](?=[a-z])"
    lowered = re.sub(capitals, lambda found: found[0].lower(), words)
    return lowered.replace(";", ",")  # semicolons separate reasons
