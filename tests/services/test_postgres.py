import os
import shutil
import socket
import stat
from urllib.parse import urlsplit

import psutil
import psycopg2
import pytest

from claimwatch.errors import Unavailable
from claimwatch.services import backups, postgres_binaries
from claimwatch.services.postgres import LocalPostgres
from claimwatch.settings import Settings
from tests.pipeline.small_plan import first_delivery
from tests.site import Site, run_as_admin


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = LocalPostgres(tmp_path_factory.mktemp("home"))
    server.url("claimwatch")
    yield server
    server.stop()
    shutil.rmtree(server.folder.resolve())


def test_it_listens_on_loopback_and_wants_its_private_password(server):
    url = urlsplit(server.url("claimwatch"))
    process = psutil.Process(int((server.data / "postmaster.pid").read_text().split()[0]))
    assert [tuple(found.laddr) for found in process.net_connections("tcp")] == [("127.0.0.1", url.port)]
    assert stat.S_IMODE((server.home / "postgres.json").stat().st_mode) == 0o600
    with pytest.raises(psycopg2.OperationalError, match="password authentication failed"):
        psycopg2.connect(url.geturl(), password="wrong")
    assert url.password not in (server.data / "server.log").read_text()


@pytest.mark.parametrize("content", ["", "garbage", f"{os.getpid()}\n/elsewhere\n"], ids=["empty", "garbage", "reused"])
def test_a_stale_pid_file_is_cleared_and_its_process_left_alone(server, content):
    server.stop()
    (server.data / "postmaster.pid").write_text(content)
    assert not server.stop()
    run_as_admin(server.url("claimwatch"), "select 1")


def test_a_taken_port_is_named_with_its_remedy(server):
    port = urlsplit(server.url("claimwatch")).port
    server.stop()
    with socket.create_server(("127.0.0.1", port)), pytest.raises(Unavailable, match=f"Port {port} is taken.*Free it"):
        server.url("claimwatch")


def test_a_stopped_server_can_be_read_and_left_stopped(server):
    server.stop()
    with server.left_as_found():
        run_as_admin(server.url("claimwatch"), "select 1")
    assert not server.is_running()


@pytest.mark.slow
def test_with_no_installed_server_conda_forges_is_used(tmp_path, monkeypatch):
    monkeypatch.setattr(postgres_binaries, "installed", lambda *_: iter([]))
    server = LocalPostgres(tmp_path)
    try:
        site = Site(server.url("claimwatch"), tmp_path)
        first_delivery(site)
        assert site.run("claims", "2024-01-02").status == "published"
        assert site.value("show server_version").startswith(f"{postgres_binaries.DOWNLOADED_MAJOR}.")
        backups.backup(site.url, Settings(home=tmp_path), tmp_path / "dump")
        assert (tmp_path / "dump").read_bytes().startswith(b"PGDMP")
    finally:
        server.stop()
        shutil.rmtree(server.folder.resolve())
