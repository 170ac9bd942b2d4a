"""`mcp`."""

from importlib.util import find_spec

from ..facts.errors import UsageError
from .options import WorkspaceOption


def mcp(*, workspace: WorkspaceOption = None) -> None:
    """Serve a workspace's facts to an agent, over the Model Context Protocol on standard input and output.

    The tools only read. It needs the extra `mcp`.
    """
    if not find_spec("mcp"):
        raise UsageError('this command needs the extra `mcp`: in the clone, run pip install ".[mcp]"')
    from ..review.tools import create_server
    from ..store import Store

    create_server(Store.open(workspace)).run("stdio")
