"""The private Postgres under CLAIMWATCH_HOME: loopback only, with a generated password."""

import json
import os
import pwd
import secrets
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
import psycopg2
from filelock import BaseFileLock, FileLock
from psycopg2 import sql

from claimwatch.errors import Unavailable, without_values
from claimwatch.files import save_text
from claimwatch.services import postgres_binaries
from claimwatch.services.local import LOOPBACK, free_port
from claimwatch.settings import Settings

# Postgres refuses to run as root, and its user cannot enter a home such as /root.
ROOT_CLUSTERS = Path("/var/lib/claimwatch")
WAIT_SECONDS = 600
CONFIGURATION = f"""
listen_addresses = '{LOOPBACK}'
unix_socket_directories = ''
shared_buffers = 512MB
maintenance_work_mem = 256MB
max_wal_size = 8GB
wal_level = minimal
max_wal_senders = 0
random_page_cost = 1.1
jit = off
# Errors quote statements and cells, so the server logs none.
log_min_messages = fatal
log_min_error_statement = panic
log_error_verbosity = terse
"""


def has_warehouse(settings: Settings) -> bool:
    """Whether one is configured, or the local one has been made."""
    return bool(settings.database_url) or LocalPostgres(settings.home).data.exists()


def warehouse_url(settings: Settings) -> str:
    """The configured warehouse, else the local one, started if need be."""
    if settings.database_url:
        return settings.database_url.get_secret_value()
    with without_values(debug=settings.debug):
        return LocalPostgres(settings.home).url("claimwatch")


@dataclass(frozen=True)
class LocalPostgres:
    home: Path

    @property
    def folder(self) -> Path:
        return self.home / "postgres"

    @property
    def data(self) -> Path:
        return self.folder.resolve() / "data"

    def url(self, database: str, *, empty: bool = False) -> str:
        """The URL of a database, after starting the server and creating the database if need be."""
        with self._lock():
            login = self._login()
            if not self.is_running():
                self._start(login)
            server = f"postgresql://claimwatch:{login['password']}@{LOOPBACK}:{login['port']}"
            self._wait_until_ready()
            _ensure_database(server, database, empty=empty)
        return f"{server}/{database}"

    @contextmanager
    def left_as_found(self) -> Iterator[None]:
        """Stop the server after the block if it was not running before. No one else may start it meanwhile."""
        if self.is_running():
            yield
            return
        with self._lock():
            was_running = self.is_running()
            try:
                yield
            finally:
                if not was_running:
                    self.stop()

    def is_running(self) -> bool:
        """Whether the pid file names a live server of this cluster, and not a pid that was reused."""
        try:
            process = psutil.Process(int((self.data / "postmaster.pid").read_text().split("\n")[0]))
            return process.status() != psutil.STATUS_ZOMBIE and str(self.data) in process.cmdline()
        except (FileNotFoundError, ValueError, psutil.Error):
            return False

    def stop(self, mode: str = "fast") -> bool:
        """Stop the server, and say whether it was running."""
        running = self.is_running()
        if running:
            self._run("pg_ctl", "stop", "-D", self.data, f"--mode={mode}", "--wait", f"-t{WAIT_SECONDS}")
        return running

    def programs(self) -> Path:
        """The folder of programs whose version matches the cluster."""
        stamp = self.data / "PG_VERSION"
        major = int(stamp.read_text()) if stamp.exists() else None
        usable = filter(_within_reach, postgres_binaries.installed(major))
        return next(usable, None) or postgres_binaries.downloaded(self.folder.resolve(), major)

    def _lock(self) -> BaseFileLock:
        self.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        return FileLock(self.home / "postgres.lock", is_singleton=True)

    def _login(self) -> dict[str, str]:
        file = self.home / "postgres.json"
        if not file.exists():
            save_text(file, json.dumps({"port": str(free_port()), "password": secrets.token_hex(16)}))
        return json.loads(file.read_text())

    def _start(self, login: dict[str, str]) -> None:
        if not self.data.exists():
            self._create(login["password"])
        if not free_port(int(login["port"])):
            raise Unavailable(
                f"Port {login['port']} is taken, so the local Postgres cannot start."
                f" Free it, or change the port in {self.home / 'postgres.json'}."
            )
        # Stale, as no server runs. Postgres still refuses to start beside a crashed one's backends.
        (self.data / "postmaster.pid").unlink(missing_ok=True)
        log = self.data / "server.log"
        self._run("pg_ctl", "start", "-D", self.data, "-l", log, "-o", f"-p {login['port']}", "-w", f"-t{WAIT_SECONDS}")

    def _wait_until_ready(self) -> None:
        """A server that is recovering from a crash says so in the last line of its pid file."""
        deadline = time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline and "starting" in (self.data / "postmaster.pid").read_text().split()[-1:]:
            time.sleep(0.2)

    def _create(self, password: str) -> None:
        if not self.folder.exists():
            self.folder.unlink(missing_ok=True)
            if _within_reach(self.home):
                self.folder.mkdir(mode=0o700)
            else:
                ROOT_CLUSTERS.mkdir(exist_ok=True)
                ROOT_CLUSTERS.chmod(0o755)
                self.folder.symlink_to(tempfile.mkdtemp(dir=ROOT_CLUSTERS, prefix="postgres-"))
        partial, secret = self.data.with_name("data.partial"), self.data.with_name("password")
        shutil.rmtree(partial, ignore_errors=True)
        save_text(secret, password)
        if user := _server_user():
            for path in (self.folder.resolve(), secret):
                os.chown(path, user.pw_uid, user.pw_gid)
        options = ["--username=claimwatch", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"]
        self._run("initdb", "-D", partial, f"--pwfile={secret}", *options)
        secret.unlink()
        with (partial / "postgresql.conf").open("a") as file:
            file.write(CONFIGURATION)
        partial.rename(self.data)

    def _run(self, program: str, *arguments: str | Path) -> None:
        done = _as_server_user(self.programs() / program, *arguments)
        if done.returncode:
            cause = " ".join(done.stderr.split())
            raise Unavailable(f"The local Postgres's {program} failed ({cause}). See {self.data / 'server.log'}.")


def _ensure_database(server: str, name: str, *, empty: bool) -> None:
    try:
        with closing(psycopg2.connect(f"{server}/postgres", connect_timeout=10)) as admin:
            admin.autocommit = True
            cursor = admin.cursor()
            if empty:
                cursor.execute(sql.SQL("drop database if exists {} (force)").format(sql.Identifier(name)))
            cursor.execute("select from pg_database where datname = %s", [name])
            if not cursor.rowcount:
                cursor.execute(sql.SQL("create database {}").format(sql.Identifier(name)))
    except psycopg2.OperationalError as error:
        cause = str(error).splitlines()[0]
        raise Unavailable(f"The local Postgres does not answer ({cause}). Try `claimwatch down`.") from None


def _server_user() -> pwd.struct_passwd | None:
    """The unprivileged user that runs the server for root."""
    if os.geteuid() != 0:
        return None
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")


def _as_server_user(*command: str | Path) -> subprocess.CompletedProcess[str]:
    user = _server_user()
    return subprocess.run(
        command,
        user=user.pw_uid if user else None,
        group=user.pw_gid if user else None,
        extra_groups=[] if user else None,
        cwd="/",
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        start_new_session=True,
    )


def _within_reach(folder: Path) -> bool:
    return _as_server_user("test", "-x", folder).returncode == 0
