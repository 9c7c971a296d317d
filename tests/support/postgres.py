"""A PostgreSQL cluster of our own on loopback, for the tests and the benchmark."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import psycopg

PASSWORD = "opensesame"


def binaries() -> Path | None:
    """The folder with initdb, postgres and psql."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found else None


@dataclass(frozen=True)
class Cluster:
    programs: Path
    port: int
    socket_folder: str

    def url(self, database: str = "postgres", user: str = "admin") -> str:
        return f"postgresql://{user}:{PASSWORD}@127.0.0.1:{self.port}/{database}"


def _free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])


def _as_ordinary_user(folder: str) -> dict[str, Any]:
    """Options for a process that owns the folder. PostgreSQL and pgbouncer refuse to run as root."""
    if os.geteuid() != 0:
        return {"cwd": folder}
    for path in (Path(folder), *Path(folder).iterdir()):
        shutil.chown(path, "nobody")
    return {"cwd": folder, "user": "nobody", "extra_groups": []}


@contextmanager
def _serving(command: list[str], url: str, folder: str) -> Iterator[None]:
    log = Path(folder, "log")
    with log.open("w") as messages:
        server = subprocess.Popen(command, stderr=messages, **_as_ordinary_user(folder))
    try:
        deadline = time.monotonic() + 60
        while True:
            try:
                psycopg.connect(url).close()
                break
            except psycopg.OperationalError:
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(log.read_text()) from None
                time.sleep(0.05)
        yield
    finally:
        server.send_signal(signal.SIGQUIT)
        server.wait()


@contextmanager
def running_cluster(programs: Path, *settings: str) -> Iterator[Cluster]:
    with tempfile.TemporaryDirectory(prefix="oddsdb-postgres-") as folder:
        data, secret = Path(folder, "data"), Path(folder, "password")
        secret.write_text(PASSWORD)
        initdb = ["-U", "admin", "-A", "scram-sha-256", "-E", "UTF8", "--locale=C", "--no-sync"]
        subprocess.run(
            [programs / "initdb", "-D", data, "--pwfile", secret, *initdb],
            check=True,
            stdout=subprocess.DEVNULL,
            **_as_ordinary_user(folder),
        )
        cluster = Cluster(programs, _free_port(), folder)
        settings += (
            f"port={cluster.port}",
            "listen_addresses=127.0.0.1",
            f"unix_socket_directories={folder}",
        )
        command = [str(programs / "postgres"), "-D", str(data), *(f"--{s}" for s in settings)]
        with _serving(command, cluster.url(), folder):
            yield cluster


@contextmanager
def running_pooler(program: str, cluster: Cluster) -> Iterator[Cluster]:
    """pgbouncer in transaction mode before the cluster, with one session for each database."""
    with tempfile.TemporaryDirectory(prefix="oddsdb-pgbouncer-") as folder:
        pooler = replace(cluster, port=_free_port(), socket_folder=folder)
        Path(folder, "users").write_text(f'"admin" "{PASSWORD}"\n')
        settings = [
            "[databases]",
            f"* = host=127.0.0.1 port={cluster.port}",
            "[pgbouncer]",
            "listen_addr = 127.0.0.1",
            f"listen_port = {pooler.port}",
            f"unix_socket_dir = {folder}",
            "auth_type = scram-sha-256",
            "auth_file = users",
            "pool_mode = transaction",
            "default_pool_size = 1",
        ]
        Path(folder, "pgbouncer.ini").write_text("\n".join(settings) + "\n")
        with _serving([program, "pgbouncer.ini"], pooler.url(), folder):
            yield pooler
