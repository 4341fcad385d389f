"""Fills the pages' templates, and sets numbers and dates as people read them."""

from datetime import date, datetime
from decimal import Decimal
from functools import cache
from typing import Any

from jinja2 import Environment, pass_context

from claimwatch.reporting.cells import BLANK, tone
from claimwatch.reporting.document import CONTENT_POLICY, templates
from claimwatch.scorers import every_scorer
from claimwatch.web.lists import attributes


def rendered(name: str, values: dict[str, Any]) -> str:
    return _environment().get_template(f"{name}.html").render(values)


@cache
def _environment() -> Environment:
    environment = templates("claimwatch.web")
    environment.finalize = lambda value: BLANK if value is None else value
    environment.filters |= {"dollars": _dollars, "day": _day, "moment": _moment, "percent": _percent, "tone": tone}
    environment.filters |= {"number": _number, "attributes": attributes}
    environment.globals["policy"] = CONTENT_POLICY.replace("form-action 'none'", "form-action 'self'")
    environment.globals["scorers"] = {scorer.name: scorer for scorer in every_scorer()}
    return environment


def _dollars(amount: Decimal | float | None, decimals: int = 0) -> str | None:
    return None if amount is None else f"{'-' * (amount < 0)}${abs(amount):,.{decimals}f}"


def _number(value: Decimal | float | None) -> str | None:
    return None if value is None else f"{value:,.2f}".rstrip("0").rstrip(".")


def _percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.{1 if share < 0.1 else 0}%}"


def _day(day: date) -> str:
    return f"{day:%Y-%m-%d}"


@pass_context
def _moment(context: Any, moment: datetime) -> str:
    return f"{moment.astimezone(context['visit'].settings.time_zone):%Y-%m-%d %H:%M}"
