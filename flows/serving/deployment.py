"""Serving the flow on a schedule. Import it inside `server.prefect_api`."""

import asyncio
import os
import re
from collections.abc import Callable
from contextlib import redirect_stdout
from uuid import UUID

from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import GlobalConcurrencyLimitUpdate
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.runner import Runner
from prefect.types.entrypoint import EntrypointType

from ...facts.base import digest
from ...store import Store
from ..flow import run_workspace
from .schedule import Schedule

SLOWEST_POLL_SECONDS = 10
POLLS_AN_INTERVAL = 5

# A run that comes due during another is dropped. Queued, it would be replayed long after.
ONE_AT_A_TIME = ConcurrencyLimitConfig(limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW)


def serve(store: Store, schedule: Schedule, ready: Callable[[], None]) -> None:
    """Until Ctrl-C or SIGTERM. Each run is a process of its own."""
    # The runner prints a traceback for each request that fails. The runs print for themselves.
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        asyncio.run(_serve(store, schedule, ready))


async def _serve(store: Store, schedule: Schedule, ready: Callable[[], None]) -> None:
    interval = schedule.interval
    poll = interval.total_seconds() / POLLS_AN_INTERVAL if interval else SLOWEST_POLL_SECONDS
    runner = Runner(
        name="specproof", query_seconds=min(max(poll, 1), SLOWEST_POLL_SECONDS), prefetch_seconds=0
    )
    deployment = await runner.aadd_flow(
        run_workspace,
        name=f"{re.sub(r'[^A-Za-z0-9]+', '-', store.root.name)}-{digest(str(store.root))}",
        interval=interval,
        cron=schedule.cron,
        parameters={"workspace": str(store.root)},
        concurrency_limit=ONE_AT_A_TIME,
        entrypoint_type=EntrypointType.MODULE_PATH,
    )
    await _free_slot(deployment)
    ready()
    await runner.start()


async def _free_slot(deployment: UUID) -> None:
    """A watch that was killed in mid-run still holds the one slot, and every later run would be dropped."""
    async with get_client() as client:
        limit = (await client.read_deployment(deployment)).global_concurrency_limit
        if limit and limit.active_slots:
            await client.update_global_concurrency_limit(
                limit.name, GlobalConcurrencyLimitUpdate(active_slots=0)
            )
