"""Where and when the flow runs: Prefect's server, the schedule and Dask."""
