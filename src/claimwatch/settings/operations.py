"""Settings for running claimwatch night after night."""

from pydantic import Field, PositiveFloat, PositiveInt, SecretStr

from claimwatch.settings.section import Section


class Operations(Section):
    stale_after_days: dict[str, PositiveInt] = Field(default={"claims": 7, "cms_cclf": 45})
    """For each source, the days without a delivery after which it shows as stale."""

    shard_members: PositiveInt = 25_000
    """The most members that one process scores at once. It bounds memory, and changes no result."""
    workers: PositiveInt | None = None
    """The processes on which a command runs shards and trainings. By default one for each core, up to four."""

    nightly_schedule: str = "0 0 * * *"
    """When the nightly DAG runs, as a cron line in the configured time zone."""
    task_timeout_hours: PositiveFloat = 6
    """An Airflow task fails after this long, waiting for its source's lock included."""
    retries: int = Field(default=3, ge=0)
    """How often Airflow tries a task again when the warehouse or the inbox was out of reach, or its worker died."""
    retry_delay_seconds: PositiveFloat = 60
    """The wait before the first retry. It doubles each time."""
    connection_id: str = "claimwatch"
    """The Airflow connection that names the warehouse when database_url is not set."""
    notify_url: SecretStr | None = None
    """A webhook that is sent {"text": ...} when a task has failed for good."""
    notifier: str | None = None
    """The import path of an Airflow notifier or callback to call at the same moment."""

    keep_history_days: PositiveInt | None = None
    """Delete the scores of as-of dates older than this. A source's newest date always stays."""
    keep_superseded_days: PositiveInt | None = None
    """Delete publications that were replaced longer ago than this."""
    keep_unused_rows_days: PositiveInt | None = None
    """Delete the rows of superseded and withdrawn files, rejected ones too, this long after they were loaded."""

    airflow_port: int = Field(default=8080, ge=1, le=65535)
    """The loopback port of the Airflow that `claimwatch up` starts."""
    airflow_options: dict[str, dict[str, str | int | float | bool]] = Field(default={})
    """Options for that Airflow, by section and name, such as {core = {parallelism = 4}}."""
