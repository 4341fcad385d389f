"""Rewords the tick box without which the backfill form drops every parameter, on new runs too.

It changes the form of every DAG, so its name keeps it out of what is copied to someone's own Airflow.
"""

from airflow.plugins_manager import AirflowPlugin

TICK_BOX = "Override parameters: without this tick, Sources and the other run parameters below are ignored"


class BackfillForm(AirflowPlugin):
    name = "claimwatch backfill form"
    ui_translations = [{"en": {"components": {"backfill": {"overrideExistingParams": TICK_BOX}}}}]  # noqa: RUF012
