"""The base of every group of settings."""

from typing import ClassVar

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A table of claimwatch.toml. A misspelt name is an error, not a silent default."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)
    NOT_FOR_TRAINING: ClassVar[set[str]] = set()
    """The settings of a scorer that have no say in its model."""
