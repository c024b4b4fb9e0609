"""Has shards made of pieces, unless an earlier run left them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from claw_analytics.pipeline._cache import ShardCache, shard_name
from claw_analytics.pipeline._job import Job, Recipe, make_shard
from claw_analytics.pipeline._pieces import File, Lines, Piece, id_of, in_shards
from claw_analytics.pipeline._workers import Workers


class Sharding:
    def __init__(self, cache: ShardCache, workers: Workers, recipe: Recipe, on_done: Callable[[], object]) -> None:
        """`on_done` is called for each run that is judged."""
        self.cache = cache
        self.names: list[str] = []  # of the shards that make up the result, in order
        self.n_runs = 0
        self._workers, self._recipe, self._on_done = workers, recipe, on_done

    def add(self, pieces: Iterable[Piece], on_shard: Callable[[], object] = lambda: None) -> None:
        waiting: deque[str] = deque()
        is_here = type(self._workers) is Workers
        function = partial(make_shard, on_done=self._on_done) if is_here else make_shard
        for content in self._workers.map(function, self._jobs(pieces, waiting)):
            self.cache.write(name := waiting.popleft(), content)
            n_runs = self._count(name)
            for _ in range(0 if is_here else n_runs):
                self._on_done()
            on_shard()

    def _count(self, name: str) -> int:
        with self.cache.open(name) as shard:
            self.n_runs += (n_runs := shard.manifest.n_runs)
        return n_runs

    def _jobs(self, pieces: Iterable[Piece], waiting: deque[str]) -> Iterator[Job]:
        for its_pieces in in_shards(pieces):
            ids = [piece.id for piece in its_pieces]
            self.names.append(name := shard_name(id_of(self._recipe.id, *ids)))
            if self.cache.keep(name):
                self._count(name)
                continue
            holders = self.cache.holders(ids)
            sent = [
                self._as_sent(piece, is_known=bool(holder)) for piece, holder in zip(its_pieces, holders, strict=True)
            ]
            waiting.append(name)
            yield Job(self._recipe, sent, [self.cache.read(each) for each in dict.fromkeys(filter(None, holders))])

    def _as_sent(self, piece: Piece, *, is_known: bool) -> Piece:
        if is_known and isinstance(piece, Lines):
            return replace(piece, lines=None)
        if is_known or not isinstance(piece, File) or not self._workers.is_elsewhere:
            return piece
        try:
            with open(piece.path, "rb") as file:
                return replace(piece, content=file.read())
        except OSError:  # it is reported when it is tried again
            return Piece(piece.id, piece.path)
