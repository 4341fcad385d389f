"""Runs Great Expectations in memory. Its results hold cells, so only verdicts and counts leave here."""

import logging
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

# Its import alone logs a thousand lines, and its errors quote cells.
logging.getLogger("great_expectations").setLevel(logging.CRITICAL + 1)

Expectation = dict[str, Any]
"""As a suite's JSON file has it: type, kwargs, and perhaps severity and description."""


@dataclass(frozen=True)
class Verdict:
    passed: bool
    rows_at_fault: int | None
    """1 for a failed expectation on a whole column or table. None if it could not be judged."""


def expect(what: str, description: str, **kwargs: Any) -> Expectation:
    return {"type": f"expect_{what}", "kwargs": kwargs, "severity": "warning", "description": description}


def validate(rows: "pd.DataFrame", suite: str, expectations: Sequence[Expectation]) -> list[Verdict]:
    import great_expectations as gx

    batches = _batches()  # a suite needs its context to exist
    numbered = [built(expectation | {"meta": {"number": number}}) for number, expectation in enumerate(expectations)]
    with warnings.catch_warnings(action="ignore"):  # pandas quotes cells in some
        batch = batches.get_batch({"dataframe": rows})
        counts_only = {"result_format": "BASIC", "partial_unexpected_count": 0}
        results = batch.validate(gx.ExpectationSuite(suite, numbered), result_format=counts_only).results
    by_number = {result.expectation_config.meta["number"]: result for result in results}
    return [_verdict(by_number[number], len(rows)) for number in range(len(expectations))]


def built(expectation: Expectation) -> Any:
    """Raises if it is no valid expectation, where a suite would quietly leave it out."""
    from great_expectations.expectations.expectation_configuration import ExpectationConfiguration

    unsaved: Expectation = expectation | {"id": None}
    made = ExpectationConfiguration(**unsaved).to_domain_obj()
    for bound in ("min_value", "max_value"):
        if type(day := getattr(made, bound, None)) is date:  # pandas has dates as moments, and compares with no other
            setattr(made, bound, datetime.combine(day, time()))
    return made


def _verdict(result: Any, rows: int) -> Verdict:
    passed, found = bool(result.success), result.result
    if found.get("unexpected_count") is not None:
        return Verdict(passed, int(found["unexpected_count"]))
    if not passed and not found and result.exception_info.get("raised_exception") is not False:
        return Verdict(False, None)
    if not passed and result.expectation_config.type == "expect_column_proportion_of_unique_values_to_be_between":
        return Verdict(False, round(rows * (1 - (found["observed_value"] or 0))))
    return Verdict(passed, int(not passed))


@cache
def _batches() -> Any:
    asset = _context().data_sources.add_pandas("claimwatch").add_dataframe_asset("rows")
    return asset.add_batch_definition_whole_dataframe("all")


@cache
def _context() -> Any:
    """In memory, so that nothing is written to disk, and with no usage analytics."""
    import great_expectations as gx
    from great_expectations.data_context.types import base

    config = base.DataContextConfig(
        analytics_enabled=False,
        progress_bars=base.ProgressBarsConfig(globally=False),
        store_backend_defaults=base.InMemoryStoreBackendDefaults(),
    )
    return gx.get_context(project_config=config, mode="ephemeral")
