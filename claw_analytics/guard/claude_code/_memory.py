"""Keeps a `Watch` between processes, at a cost that does not grow with the conversation.

The ledger's working state is bounded, and is pickled whole. Its steps, their sources and the index of tokens grow, so
each is written once and read back only when a check asks for it. This is the one module that reaches inside the ledger.
"""

import io
import pickle
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from dataclasses import fields
from typing import Any, cast

from claw_analytics.guard._settings import Settings
from claw_analytics.guard._watch import Watch
from claw_analytics.guard.claude_code._store import Key, Store
from claw_analytics.readers._transcript import Transcript
from claw_detectors.ledger._knowledge import Index, Origin, Source
from claw_taxonomy import Step


class _OnDisk:
    """Fills its slots when one is first asked for."""

    step: Any
    _memory: "Memory"
    _place: tuple[str, int]

    def __getattr__(self, name: str) -> Any:
        names = _FIELDS[self._place[0]]
        if name in names:
            for each, value in zip(names, self._memory.fetch(*self._place), strict=True):
                setattr(self, each, value)
        return object.__getattribute__(self, name)


class _StepOnDisk(_OnDisk, Step):
    pass


class _SourceOnDisk(_OnDisk, Source):
    pass


_FIELDS = {"step": [each.name for each in fields(Step)], "source": ["origin", "content", "echoed"]}


class Memory:
    """A step and the source made of it are both known by the step's number."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store, self._settings = store, settings
        self._met: dict[tuple[str, int], Any] = {}  # checks compare by identity
        self._new: dict[tuple[str, int], Step | Source] = {}
        self._indexes = {origin: _Index(self, store, origin) for origin in Origin}
        self._shared: dict[str, Any] = {"settings": settings, "rules": settings.rules, "memory": self}
        self._shared.update((origin.value, index) for origin, index in self._indexes.items())
        self._names = {id(each): name for name, each in self._shared.items()}

    def new_watch(self) -> Watch:
        watch = Watch(self._settings)
        watch._ledger.steps = cast(list[Step], _Steps(self))
        watch._ledger._state.known._indexes = {origin: Index(each) for origin, each in self._indexes.items()}
        return watch

    def load(self) -> Any:
        reader = _Reader(io.BytesIO(self._store.blob("state", "")))
        reader.memory = self
        return reader.load()

    def save(self, state: object) -> None:
        writer = _Writer(written := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        writer.memory = self
        writer.dump(state)
        self._store.put_blobs("state", [("", written.getvalue())])
        for index in self._indexes.values():
            index.save()
        for (kind, number), each in self._new.items():
            self._store.put_blobs(kind, [(number, pickle.dumps([getattr(each, name) for name in _FIELDS[kind]]))])
        self._new.clear()

    def fetch(self, kind: str, number: int) -> list[Any]:
        return cast(list[Any], pickle.loads(self._store.blob(kind, number)))

    def place_of(self, each: Step | Source) -> tuple[str, int]:
        if isinstance(each, _OnDisk):
            return each._place
        place = ("step", each.step) if isinstance(each, Step) else ("source", each.step.step)
        if self._met.get(place) is not each:
            self._met[place] = self._new[place] = each
        return place

    def at(self, kind: str, number: int) -> Any:
        if (kind, number) not in self._met:
            each = self._met[kind, number] = object.__new__(_StepOnDisk if kind == "step" else _SourceOnDisk)
            each._memory, each._place = self, (kind, number)
            each.step = number if kind == "step" else self.at("step", number)
        return self._met[kind, number]


class _Writer(pickle.Pickler):
    memory: Memory

    def persistent_id(self, each: Any) -> Any:
        if type(each) is Index:
            each.settled()  # or the next process would have to search what was waiting
        elif type(each) in _PLACED:
            return self.memory.place_of(each)
        return self.memory._names.get(id(each))


class _Reader(pickle.Unpickler):
    memory: Memory

    def persistent_load(self, name: Any) -> Any:
        return self.memory._shared[name] if isinstance(name, str) else self.memory.at(*name)


_PLACED = frozenset([Step, Source, _StepOnDisk, _SourceOnDisk])


class _Steps(Sequence[Step]):
    """As much of a list as the ledger, and a user's check with its `history`, need."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._length = memory, 0

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, place: Any) -> Any:
        found = range(self._length)[place]
        return [self[number] for number in found] if isinstance(found, range) else self._memory.at("step", found)

    def __delitem__(self, tail: slice) -> None:
        self._length = tail.start

    def extend(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self._memory.place_of(step)
            self._length += 1


class _Index(MutableMapping[Key, Source]):
    """The latest source of each token, for one origin."""

    def __init__(self, memory: Memory, store: Store, origin: Origin) -> None:
        self._memory, self._store, self._shelf = memory, store, origin.value
        self._changed: dict[Key, Source | None] = {}

    def __getitem__(self, token: Key) -> Source:
        if token in self._changed:
            source = self._changed[token]
        else:
            number = self._store.number(self._shelf, token)
            source = None if number is None else self._memory.at("source", number)
        if source is None:
            raise KeyError(token)
        return source

    def __setitem__(self, token: Key, source: Source) -> None:
        self._changed[token] = source

    def __delitem__(self, token: Key) -> None:
        self._changed[token] = None

    def update(self, sources: Any = (), /, **_: Any) -> None:
        self._changed.update(sources)

    def __iter__(self) -> Iterator[Key]:
        raise TypeError("the index is only looked up")

    def __len__(self) -> int:
        raise TypeError("the index is only looked up")

    def save(self) -> None:
        sources = {id(source): source for source in self._changed.values() if source}
        numbers = {key: self._memory.place_of(source)[1] for key, source in sources.items()}
        self._store.put_numbers(self._shelf, ((token, numbers.get(id(each))) for token, each in self._changed.items()))
        self._changed.clear()


def drop_what_is_done(watch: Watch, transcript: Transcript) -> None:
    """Once the watch has observed all of the transcript's steps. What goes is needed only for hindsight."""
    ledger = watch._ledger
    latest = ledger.steps[-1].call_step if ledger.steps else None
    recent = {call.step.step for call in ledger._state.calls} | {latest}
    ledger.calls = {step: call for step, call in ledger.calls.items() if call.result is None or step in recent}
    ledger.commitments.clear()
    transcript._first_step += len(transcript.steps)
    transcript.steps.clear()
    for call_id in [call_id for call_id, calls in transcript._unanswered.items() if not calls]:
        del transcript._unanswered[call_id]
