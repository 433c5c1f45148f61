"""Real database engines, each on loopback and in a folder of its own."""

import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

POSTGRES = max(Path("/usr/lib/postgresql").glob("*/bin/postgres"), default="postgres")
ENGINES = [
    "sqlite",
    pytest.param("duckdb", marks=pytest.mark.needs(modules=["duckdb"])),
    pytest.param("postgres", marks=pytest.mark.needs(str(POSTGRES), modules=["psycopg"])),
    pytest.param("mysql", marks=pytest.mark.needs("mariadbd", modules=["pymysql"])),
]
# Text that compares without its case.
LOOSE_TEXT = {
    "sqlite": "TEXT COLLATE NOCASE",
    "duckdb": "TEXT COLLATE NOCASE",
    "postgres": "TEXT COLLATE loose",
    "mysql": "TEXT COLLATE utf8mb4_general_ci",
}


class Database:
    def __init__(self, dialect, connection):
        self.dialect, self.cursor = dialect, connection.cursor()

    def fill(self, rows, types):
        """The table t, with these columns after one that numbers the rows."""
        mark = "`" if self.dialect == "mysql" else '"'
        columns = [f"{mark}{x.replace(mark, 2 * mark)}{mark} {kind}" for x, kind in types.items()]
        self.cursor.execute("DROP TABLE IF EXISTS t")
        self.cursor.execute(f"CREATE TABLE t (place INTEGER, {', '.join(columns)})")
        slots = ", ".join(
            ["?" if self.dialect in ("sqlite", "duckdb") else "%s"] * (len(types) + 1)
        )
        numbered = [(at, *row) for at, row in enumerate(rows)]
        self.cursor.executemany(f"INSERT INTO t VALUES ({slots})", numbered)

    def select(self, expression):
        self.cursor.execute(f"SELECT {expression} FROM t ORDER BY place")
        return [row[0] for row in self.cursor.fetchall()]


@contextmanager
def running(dialect):
    if dialect == "sqlite":
        yield Database(dialect, sqlite3.connect(":memory:"))
    elif dialect == "duckdb":
        import duckdb

        yield Database(dialect, duckdb.connect())
    else:
        # Neither server runs as root, and pytest's folders are closed to other users.
        user = "nobody" if os.geteuid() == 0 else None
        with tempfile.TemporaryDirectory() as folder, socket.socket() as free:
            if user:
                shutil.chown(folder, user)
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
            free.close()
            create, serve, connect = (_postgres if dialect == "postgres" else _mariadb)(
                folder, port
            )
            quiet = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
            subprocess.run(create, check=True, **quiet)
            with subprocess.Popen(serve, stderr=subprocess.DEVNULL, **quiet) as server:
                try:
                    with _once_it_answers(connect) as connection:
                        yield Database(dialect, connection)
                finally:
                    server.terminate()


def _postgres(folder, port):
    import psycopg

    def connect():
        connection = psycopg.connect(f"host=127.0.0.1 port={port} user=postgres", autocommit=True)
        connection.execute(
            "CREATE COLLATION loose (provider=icu, locale='und-u-ks-level2', deterministic=false)"
        )
        return connection

    initdb = Path(shutil.which(POSTGRES)).with_name("initdb")
    create = [
        initdb,
        "-D",
        "data",
        "-U",
        "postgres",
        "-A",
        "trust",
        "-E",
        "UTF8",
        "--locale=C",
        "-N",
    ]
    serve = [POSTGRES, "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", folder, "-F"]
    return create, [*serve, "--timezone=UTC", "--jit=off"], connect


def _mariadb(folder, port):
    import pymysql

    def connect():
        connection = pymysql.connect(host="127.0.0.1", port=port, autocommit=True)
        connection.cursor().execute("CREATE DATABASE trees CHARACTER SET utf8mb4")
        connection.select_db("trees")
        return connection

    own = ["--no-defaults", f"--datadir={folder}/data"]
    place = ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket"]
    serve = ["mariadbd", *own, *place, "--skip-grant-tables"]
    return ["mariadb-install-db", *own, "--skip-test-db"], serve, connect


def _once_it_answers(connect):
    for _ in range(600):
        try:
            return connect()
        except Exception:  # Each driver has its own error for a server that is still starting.
            time.sleep(0.1)
    return connect()
