"""Imports a bundle into a private Superset, and serves it on loopback. `make dashboard` runs this.

It runs under Superset's own Python, so it imports nothing of oddsdb.
"""

import argparse
import logging
import os
import secrets
import socket
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

HOST, USER = "127.0.0.1", "admin"
CONFIG = """\
SECRET_KEY = {secret!r}
TALISMAN_ENABLED = False  # It expects HTTPS.
RATELIMIT_ENABLED = False
LOG_LEVEL = "ERROR"
"""


def _prepare_home(home: Path) -> str:
    """Makes the secret and the password once, in a folder that only this user can read. Returns the password."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    config, password = home / "superset_config.py", home / "password"
    for path, text in (
        (config, CONFIG.format(secret=secrets.token_hex(32))),
        (password, secrets.token_hex(10)),
    ):
        if not path.exists():
            path.touch(mode=0o600)
            path.write_text(text)
    os.environ.update(SUPERSET_HOME=str(home), SUPERSET_CONFIG_PATH=str(config), SCARF_ANALYTICS="false")
    return password.read_text().strip()


def _set_up(password: str) -> None:
    """What `superset db upgrade`, `superset init` and `superset fab create-admin` do, in one start."""
    from flask_migrate import upgrade
    from superset import appbuilder, security_manager

    with redirect_stdout(StringIO()):  # The migrations print their progress.
        upgrade()
    if not security_manager.find_user(USER):
        appbuilder.add_permissions(update_perms=True)
        security_manager.sync_role_definitions()
        role = security_manager.find_role("Admin")
        security_manager.add_user(USER, "Odds", "Analyst", "admin@localhost", role, password)


def _import(bundle: Path) -> None:
    """Unlike `superset import-dashboards`, this replaces the charts and the connection of an earlier import."""
    from flask import g
    from superset import security_manager
    from superset.commands.importers.v1.assets import ImportAssetsCommand
    from superset.commands.importers.v1.utils import get_contents_from_bundle

    g.user = security_manager.find_user(USER)
    with ZipFile(bundle) as files:
        ImportAssetsCommand(get_contents_from_bundle(files)).run()


def _app(bundle: Path, password: str) -> Any:
    from superset.app import create_app

    logging.disable(logging.WARNING)
    app = create_app()
    with app.app_context():
        _set_up(password)
        _import(bundle)
    return app


def main() -> None:
    from werkzeug.serving import make_server

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("--home", type=Path, required=True, help="The folder for Superset's own data.")
    parser.add_argument("--port", type=int, default=8088, help="0 takes any free port.")
    options = parser.parse_args()
    try:
        listener = socket.create_server((HOST, options.port))
    except (OSError, OverflowError):
        sys.exit(f"Port {options.port} is not free. Choose another, as in: make dashboard PORT=8089")
    port = listener.getsockname()[1]
    print("Starting Superset. The first start takes about a minute.", file=sys.stderr)
    password = _prepare_home(options.home.resolve())
    server = make_server(HOST, port, _app(options.bundle, password), threaded=True, fd=listener.fileno())
    print(f"Open http://{HOST}:{port}/superset/dashboard/odds/")
    print(f"Sign in as {USER}, with the password {password}. Ctrl-C stops the server.", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main()
