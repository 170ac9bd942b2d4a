"""Brings one workspace's stored analysis up to date, and ends. A query reports what goes wrong here."""

import sys

from ...store import Store
from .analyse import refresh

if __name__ == "__main__":
    refresh(Store.open(sys.argv[1]))
