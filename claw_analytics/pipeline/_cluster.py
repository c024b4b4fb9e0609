"""Jobs on a Dask cluster, which moves those of a lost worker to another."""

from collections.abc import Callable, Iterable, Iterator

from claw_analytics.pipeline._workers import Job, Result, Workers, in_order
from claw_taxonomy import InputError


class Cluster(Workers):
    is_elsewhere = True

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--cluster needs Dask: pip install 'claw-analytics[cluster]'") from None
        self._client = Client(address, set_as_default=False)

    def map(self, function: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        executor = self._client.get_executor(pure=False)
        return in_order(executor, function, jobs, lambda: max(1, sum(self._client.nthreads().values())))

    def close(self) -> None:
        self._client.close()
