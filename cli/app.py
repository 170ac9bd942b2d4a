"""The command table, and how errors become plain lines and exit statuses."""

import io
import os
import sys
from collections.abc import Sequence
from pkgutil import resolve_name

from cyclopts import App, CycloptsError, Group, Parameter

from ..facts.errors import SpecproofError
from ..flows.processes.pool import collect_garbage_rarely
from .output import INTERRUPTED, PIPE_CLOSED, UNUSABLE, say

# Group, then command, then its `module:function` in this folder.
COMMANDS = {
    "Check documents": {
        "check": "documents:check",
        "extract": "documents:extract",
        "rules": "findings:rules",
    },
    "Watch sources": {
        "demo": "running:demo",
        "init": "watchlist:init",
        "add": "watchlist:add",
        "run": "running:run",
        "watch": "running:watch",
        "sources": "watchlist:sources",
    },
    "Review": {
        "review": "reviewing:review",
        "decide": "reviewing:decide",
        "findings": "findings:findings",
        "explain": "findings:explain",
    },
    "Use the facts": {
        "facts": "exporting:facts",
        "history": "exporting:history",
        "changes": "exporting:changes",
        "mcp": "agents:mcp",
        "schema": "exporting:schema",
    },
}


def _version() -> str:
    from .. import __version__

    return f"specproof {__version__}"


def build_app(command: str = "") -> App:
    """With the name of a command, only that one is loaded."""
    known = any(command in commands for commands in COMMANDS.values())
    app = App(
        name="specproof",
        help="Proofreads the numbers that hardware vendors publish.",
        version=_version,
        default_parameter=Parameter(negative=(), show_default=lambda value: str(value) if value else None),
        result_action="return_value",
    )
    for position, (title, commands) in enumerate(COMMANDS.items()):
        group = Group(title, sort_key=position)
        for rank, (name, target) in enumerate(commands.items()):
            if name == command or not known:
                function = resolve_name(f"{__package__}.{target}")
                app.command(function, name=name, group=group, sort_key=rank)
    general = Group("General", sort_key=len(COMMANDS))
    app["--help"].group = app["--version"].group = general
    return app


def _command_first(arguments: list[str]) -> list[str]:
    """`--workspace` may stand before the command as well as after it."""
    first = arguments[0] if arguments else ""
    width = 2 if first in ("--workspace", "-w") else 1 if first.startswith("--workspace=") else 0
    return arguments[width : width + 1] + arguments[:width] + arguments[width + 1 :]


def _run(arguments: list[str]) -> int:
    arguments = _command_first(arguments)
    try:
        status = build_app(*arguments[:1])(arguments, exit_on_error=False, print_error=False)
    except CycloptsError as error:
        say(f"specproof: {' '.join(str(error).split())} (see --help)")
        return UNUSABLE
    sys.stdout.flush()
    return status if isinstance(status, int) else 0


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs one command, and returns its exit status."""
    if arguments is None:
        collect_garbage_rarely()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        return _run(list(sys.argv[1:] if arguments is None else arguments))
    except SpecproofError as error:
        say(f"specproof: {error}")
        return UNUSABLE
    except BrokenPipeError:
        # `specproof facts | head`: Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:
        say(f"specproof: {error.filename}: {error.strerror}" if error.filename else f"specproof: {error}")
        return UNUSABLE
    except KeyboardInterrupt:
        return INTERRUPTED
