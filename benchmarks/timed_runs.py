"""Times two runs of a workspace as Prefect flows, after Prefect has started and run an empty flow."""

import json
import sys
import time

from specproof.flows.serving.server import prefect_api
from specproof.store import Store


def main(empty: str, workspace: str) -> None:
    with prefect_api(Store.create(empty).cache):
        from specproof.flows.flow import run

        timings = []
        for store in (Store.create(empty), Store.open(workspace), Store.open(workspace)):
            start = time.perf_counter()
            result = run(store, lambda done, total: None)
            timings.append({"seconds": time.perf_counter() - start, "parsed": result.parsed})
    print(json.dumps(timings[1:]))


if __name__ == "__main__":
    main(*sys.argv[1:])
