"""A run as a process of its own, forked from a server that has the libraries loaded."""

import itertools
import multiprocessing
import os
import resource
import signal
import sys
import threading

import time_machine

from specproof.facts.errors import WorkspaceError
from specproof.flows.run import run_once
from specproof.store import Store

FILE_EVENTS = ("open", "os.rename", "sqlite3.connect")


def start_run(store, largest_file=None, kill_at=None, clock=None):
    """`kill_at` is a number of file operations in the workspace, and then seconds. `clock` is its time."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["specproof.flows.run", "specproof.rules", "apprise"])
    process = context.Process(target=_run, args=(store.root, largest_file, kill_at, clock), daemon=True)
    process.start()
    return process


def _run(root, largest_file, kill_at, clock):
    if clock:
        time_machine.travel(clock).start()
    if largest_file is not None:  # Writes past this size fail as they do on a full disk.
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    if kill_at:
        _kill_later(str(root), *kill_at)
    try:
        run_once(Store.open(root))
    except WorkspaceError:
        sys.exit(2)


def _kill_later(root, operations, seconds):
    """By the clock alone, most kills would fall in the parser's start, when nothing is being written."""
    count = itertools.count(1)

    def hook(event, arguments):
        if event in FILE_EVENTS and root in str(arguments[0]) and next(count) == operations:
            threading.Timer(seconds, os.kill, (os.getpid(), signal.SIGKILL)).start()

    sys.addaudithook(hook)
