"""Imports a bundle into a private Superset, and serves it on loopback. `make dashboard` runs this.

It runs under Superset's own Python, so of oddsdb it imports only what needs none of our libraries.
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
        # An empty one is what a full disk leaves.
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(text)
    os.environ.update(SUPERSET_HOME=str(home), SUPERSET_CONFIG_PATH=str(config), SCARF_ANALYTICS="false")
    return password.read_text().strip()


def _set_up(password: str) -> Any:
    """What `superset db upgrade`, `superset init` and `superset fab create-admin` do, in one start.

    Returns the first administrator, whom the user may have renamed.
    """
    from flask_migrate import upgrade
    from superset import appbuilder, security_manager

    with redirect_stdout(StringIO()):  # The migrations print their progress.
        upgrade()
    role = security_manager.find_role("Admin")
    if role and role.user:
        return min(role.user, key=lambda user: user.id)
    appbuilder.add_permissions(update_perms=True)
    security_manager.sync_role_definitions()
    role = security_manager.find_role("Admin")
    return security_manager.add_user(USER, "Odds", "Analyst", "admin@localhost", role, password)


def _start(bundle: Path, home: Path) -> tuple[Any, str, str]:
    """The app, the dashboard's address, and how to sign in."""
    from flask import g
    from werkzeug.security import check_password_hash

    from oddsdb.delivery.dashboard.superset_import import import_bundle

    password = _prepare_home(home)
    # Superset reads its environment as it is imported.
    from superset.app import create_app

    logging.disable(logging.WARNING)
    app = create_app()
    with app.app_context():
        g.user = _set_up(password)
        address, changed = import_bundle(bundle, home)
        for title in changed:
            print(
                f'You changed the chart "{title}", so it is not updated. Delete it to get ours.',
                file=sys.stderr,
            )
        is_ours = check_password_hash(g.user.password, password)
        shown = f"the password {password}" if is_ours else "the password that you chose"
        return app, address, f"Sign in as {g.user.username}, with {shown}."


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
    app, address, sign_in = _start(options.bundle, options.home.resolve())
    server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
    print(f"Open http://{HOST}:{port}{address}")
    print(f"{sign_in} Ctrl-C stops the server.", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    sys.path.append(str(Path(__file__).resolve().parents[3]))
    main()
