"""A real Dask cluster on the loopback interface."""

from contextlib import contextmanager


@contextmanager
def local_cluster(workers=2):
    """A client of worker processes; `client.scheduler.address` suits `--scheduler`."""
    from distributed import Client, LocalCluster

    with (
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client
