"""The private Airflow under CLAIMWATCH_HOME: loopback only, with generated secrets, on the local Postgres."""

import base64
import json
import logging
import os
import secrets
import subprocess
import sys
import time
from configparser import ConfigParser
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from http.client import HTTPConnection, HTTPException
from importlib.metadata import version
from io import StringIO
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock

from claimwatch.bundle import DAGS, PLUGINS, digest
from claimwatch.errors import Unavailable, UsageError
from claimwatch.files import save_text
from claimwatch.services import supervisor
from claimwatch.services.local import LOOPBACK, free_port
from claimwatch.services.postgres import LocalPostgres, warehouse_url
from claimwatch.settings import Settings
from claimwatch.warehouse.connection import connect
from claimwatch.warehouse.statements import execute

log = logging.getLogger(__name__)

USER = "admin"
NIGHTLY = "claimwatch_nightly"
START_SECONDS = 600
PARTS = ("metadatabase", "scheduler", "dag_processor", "triggerer")


@dataclass(frozen=True)
class LocalAirflow:
    settings: Settings

    @property
    def folder(self) -> Path:
        return self.settings.home / "airflow"

    def password(self) -> str:
        """The login's password, made on first use."""
        return self._kept("passwords.json", {USER: secrets.token_urlsafe(16)})[USER]

    def url(self) -> str | None:
        """Its address, if it is running."""
        return f"http://{LOOPBACK}:{self._record()['port']}" if self._supervisor() else None

    def start(self) -> bool:
        """Start it unless it is running, wait until it is healthy, and say whether it has these very settings."""
        database = LocalPostgres(self.settings.home).url("airflow")
        self.folder.mkdir(exist_ok=True, mode=0o700)
        with FileLock(self.settings.home / "airflow.lock"):
            options, environment = self._options(database), self.environment()
            own = {name: value for name, value in environment.items() if name.startswith("CLAIMWATCH_")}
            setup = digest(options, own, Path.cwd(), version("apache-airflow"), version("claimwatch"))
            if not self._supervisor():
                self.stop()
                self._prepare(options, environment, database)
                self._launch(environment, setup)
            self._wait_until_ready()
            return self._record()["setup"] == setup

    def stop(self) -> bool:
        """Stop it, and say whether it was running."""
        if not (record := self._record()):
            return False
        leader = self._supervisor()
        if leader:
            supervisor.end([leader], grace=3 * supervisor.GRACE_SECONDS)
        supervisor.end(_session_of(record["pid"], self.folder))  # what a killed supervisor left behind
        (self.folder / "running.json").unlink(missing_ok=True)
        return leader is not None

    def environment(self) -> dict[str, str]:
        """The variables of its processes. Those that configure some other Airflow are left out."""
        foreign = ("AIRFLOW__", "AIRFLOW_CONFIG")
        return {name: value for name, value in os.environ.items() if not name.startswith(foreign)} | {
            "AIRFLOW_HOME": str(self.folder),
            # Commands that parse the DAGs themselves do not put their folder on the path, as the processor does.
            "PYTHONPATH": os.pathsep.join(filter(None, [str(DAGS), os.environ.get("PYTHONPATH")])),
            "CLAIMWATCH_HOME": str(self.settings.home),
            "CLAIMWATCH_INBOX": self.settings.inbox,
            "CLAIMWATCH_DATABASE_URL": warehouse_url(self.settings),
        }

    def _options(self, database: str) -> dict[str, dict[str, Any]]:
        port = self.settings.operations.airflow_port
        fresh = {name: base64.urlsafe_b64encode(os.urandom(32)).decode() for name in ("fernet", "api")}
        keys = self._kept("keys.json", fresh | {"jwt": secrets.token_hex(64)})
        options: dict[str, dict[str, Any]] = {
            "core": {
                "dags_folder": DAGS,
                "plugins_folder": PLUGINS,
                "load_examples": False,
                "dags_are_paused_at_creation": False,  # a backfill of a paused DAG waits for ever
                "default_timezone": self.settings.time_zone.key,
                "parallelism": max(2, min(4, (os.cpu_count() or 1) // 2)),
                "hostname_callable": "socket.gethostname",
                "fernet_key": keys["fernet"],
                "simple_auth_manager_users": f"{USER}:admin",
                "simple_auth_manager_passwords_file": self.folder / "passwords.json",
            },
            "database": {"sql_alchemy_conn": database.replace("postgresql://", "postgresql+psycopg2://")},
            "api": {"host": LOOPBACK, "port": port, "base_url": f"http://{LOOPBACK}:{port}", "secret_key": keys["api"]},
            "api_auth": {"jwt_secret": keys["jwt"]},
            "scheduler": {"scheduler_idle_sleep_time": 0.2},
            "dag_processor": {"parsing_processes": 1, "min_file_process_interval": 120, "print_stats_interval": 0},
            "logging": {"colored_console_log": False, "namespace_levels": "http.access=WARNING"},
        }
        for section, chosen in self.settings.operations.airflow_options.items():
            options[section] = options.get(section, {}) | chosen
        return options

    def _prepare(self, options: dict[str, dict[str, Any]], environment: dict[str, str], database: str) -> None:
        port = self.settings.operations.airflow_port
        if not free_port(port):
            raise Unavailable(f"Port {port} is taken, so Airflow cannot start. Free it, or choose one with --port.")
        self.password()  # its file must exist first, or Airflow logs one and saves it for all to read
        save_text(self.folder / "airflow.cfg", _as_ini(options))
        log.info("Starting Airflow")
        self._airflow(environment, "db", "migrate")
        self._airflow(environment, "dags", "reserialize")
        midnight = datetime.now(self.settings.time_zone).replace(hour=0, minute=0, second=0, microsecond=0)
        with connect(database) as db:
            if trace := execute(db, "select stacktrace from import_error").scalar():
                raise UsageError(f"A DAG cannot be built from these settings: {trace.strip().splitlines()[-1]}")
            needs_trigger = execute(db, "operations/needs_trigger.sql", dag_id=NIGHTLY, midnight=midnight).scalar()
        if needs_trigger:  # today's scheduled run may have had other settings
            self._airflow(environment, "dags", "trigger", NIGHTLY)

    def _airflow(self, environment: dict[str, str], *command: str) -> None:
        with (self.folder / "setup.log").open("wb") as output:
            if subprocess.call([*supervisor.AIRFLOW, *command], env=environment, stdout=output, stderr=output):
                raise Unavailable(f"`airflow {' '.join(command)}` failed. See {output.name}.")

    def _launch(self, environment: dict[str, str], setup: str) -> None:
        port = self.settings.operations.airflow_port
        with (self.folder / "supervisor.log").open("ab") as output:
            leader = subprocess.Popen(
                [sys.executable, "-P", "-m", supervisor.__name__, self.folder, str(port)],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                umask=0o077,
            )
        save_text(self.folder / "running.json", json.dumps({"pid": leader.pid, "port": port, "setup": setup}))

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not self._is_healthy():
            if time.monotonic() > deadline or not self._supervisor():
                self.stop()
                raise Unavailable(f"Airflow did not start. See the .log files in {self.folder}.")
            time.sleep(0.5)

    def _is_healthy(self) -> bool:
        with suppress(OSError, HTTPException, ValueError):
            with closing(HTTPConnection(LOOPBACK, self._record()["port"], timeout=10)) as server:
                server.request("GET", "/api/v2/monitor/health")
                health = json.load(server.getresponse())
            return all(health[part]["status"] == "healthy" for part in PARTS)
        return False

    def _supervisor(self) -> psutil.Process | None:
        """The recorded process, unless it has ended or its pid was reused."""
        with suppress(KeyError, psutil.Error):
            process = psutil.Process(self._record()["pid"])
            if process.cmdline()[-3:-1] == [supervisor.__name__, str(self.folder)]:
                return process
        return None

    def _record(self) -> dict[str, Any]:
        file = self.folder / "running.json"
        return json.loads(file.read_text()) if file.exists() else {}

    def _kept(self, name: str, fresh: dict[str, str]) -> dict[str, str]:
        """Secrets from a private file, which is written on first use."""
        if not (self.folder / name).exists():
            save_text(self.folder / name, json.dumps(fresh))
        return json.loads((self.folder / name).read_text())


def _session_of(leader: int, folder: Path) -> list[psutil.Process]:
    """The processes of a session that write to our logs. A session's id alone may have been reused."""
    found = []
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if os.getsid(process.pid) == leader and any(
                Path(file.path).parent == folder.resolve() for file in process.open_files()
            ):
                found.append(process)
    return found


def _as_ini(options: dict[str, dict[str, Any]]) -> str:
    parser, text = ConfigParser(), StringIO()
    for section, values in options.items():
        parser[section] = {name: str(value).replace("%", "%%") for name, value in values.items()}
    text.write("# Written by `claimwatch up` each time. Change operations.airflow_options instead.\n")
    parser.write(text)
    return text.getvalue()
