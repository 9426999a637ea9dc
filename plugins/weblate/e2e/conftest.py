"""A fresh Weblate site on its own PostgreSQL cluster. `run.sh` installs what this needs."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from plugins.weblate.e2e.weblate_site import Site
from tests.helpers.server import free_port
from tests.helpers.waiting import wait_until

CACHE = Path(os.environ["WEBLATE_E2E"])
WEBLATE = CACHE / "env/bin/weblate"


@contextmanager
def postgres():
    """Gives the folder of the cluster's socket. It has no TCP port."""
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            subprocess.run([programs / program, *arguments], user=user, cwd=folder, check=True)

        run("initdb", "--no-sync", "--auth=trust", "--username=weblate", "--encoding=UTF8", "data")
        options = f"-c listen_addresses= -c fsync=off -k {folder}"
        run("pg_ctl", "start", "--pgdata=data", "--log=log", f"--options={options}")
        try:
            run("createdb", "--host", folder, "--username=weblate", "weblate")
            yield folder
        finally:
            run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate")


def create_tables(run):
    """Migrating takes a minute or more, so the result is kept for the next run."""
    dump = CACHE / "migrated.sql"
    if dump.exists():
        run("psql", "--quiet", "--set=ON_ERROR_STOP=1", "--file", dump)
    # With nothing left to migrate, this still prepares the site's data folder.
    run(WEBLATE, "migrate", "--no-input")
    dump.write_bytes(run("pg_dump"))


@pytest.fixture(scope="session")
def qetriage_port():
    return free_port()


@pytest.fixture(scope="session")
def site(tmp_path_factory, qetriage_port):
    folder, port, password = tmp_path_factory.mktemp("weblate"), free_port(), secrets.token_hex()
    with postgres() as socket_folder, (folder / "weblate.log").open("wb") as log:
        environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "site_settings",
            "PYTHONPATH": str(Path(__file__).parent),
            "PGHOST": socket_folder,
            "PGUSER": "weblate",
            "SITE_DATA": str(folder),
            "SITE_DOMAIN": f"localhost:{port}",
            "QETRIAGE_URL": f"http://127.0.0.1:{qetriage_port}",
            "QETRIAGE_TIMEOUT": "10",
        }

        def run(*command):
            return subprocess.check_output(command, env=environment, stderr=log)

        def listening():
            assert server.poll() is None, f"Weblate stopped: see {log.name}"
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        create_tables(run)
        run(WEBLATE, "createadmin", "--password", password)
        token = run("psql", "-Atc", "SELECT key FROM authtoken_token ORDER BY user_id DESC LIMIT 1")
        command = [WEBLATE, "runserver", "--noreload", "--skip-checks", str(port)]
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        try:
            wait_until(listening, seconds=300)
            with sync_playwright() as playwright:
                yield Site(playwright, f"http://localhost:{port}", token.decode().strip(), password)
        finally:
            server.terminate()
            server.wait()
    # Weblate only logs an add-on's exceptions.
    assert "qetriage.needs_editing failed" not in Path(log.name).read_text("utf-8")
