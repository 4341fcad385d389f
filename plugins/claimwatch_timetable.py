"""The DAGs' schedule: a cron line, whose backfills go by the dates picked and not by moments."""

from datetime import timedelta
from typing import Any

import pendulum
from airflow.plugins_manager import AirflowPlugin
from airflow.timetables.base import DagRunInfo, DataInterval, TimeRestriction
from airflow.timetables.trigger import CronTriggerTimetable
from airflow.utils.types import DagRunType

from claimwatch.clock import first_date_picked, last_date_picked


class AsOfTimetable(CronTriggerTimetable):
    """A backfill has one run for each date picked on which the cron line fires, at the first time that it does."""

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        previous, zone = last_automated_data_interval, self._timezone
        if not (restriction.catchup and restriction.earliest and restriction.latest):
            return super().next_dagrun_info(last_automated_data_interval=previous, restriction=restriction)
        day = first_date_picked(restriction.earliest, zone)
        if previous:
            day = previous.end.astimezone(zone).date() + timedelta(days=1)
        moment = self._first_run_from(pendulum.datetime(day.year, day.month, day.day, tz=zone))
        # Airflow names a backfill's run after this moment, so it keeps its zone.
        return DagRunInfo.exact(moment) if moment.date() <= last_date_picked(restriction.latest, zone) else None

    def generate_run_id(
        self, *, run_type: DagRunType, run_after: pendulum.DateTime, data_interval: DataInterval | None, **_: Any
    ) -> str:
        """The run's type and then its as-of date, as in scheduled__2024-01-10T00:00:00-06:00."""
        moment = data_interval.start if data_interval else run_after
        return run_type.generate_run_id(suffix=moment.astimezone(self._timezone).isoformat())

    def _first_run_from(self, midnight: pendulum.DateTime) -> pendulum.DateTime:
        return self._align_to_next(midnight).in_timezone(self._timezone)


class NightlyTimetable(AsOfTimetable):
    """A backfill has the dates on which the cron line does not fire too, such as weekends."""

    def _first_run_from(self, midnight: pendulum.DateTime) -> pendulum.DateTime:
        scheduled = super()._first_run_from(midnight)
        return scheduled if scheduled.date() == midnight.date() else midnight


class ClaimwatchTimetables(AirflowPlugin):
    name = "claimwatch timetables"
    timetables = [AsOfTimetable, NightlyTimetable]  # noqa: RUF012
