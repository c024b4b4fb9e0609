"""A world at rest. Any number of worlds start from one blueprint, and none of them changes it."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple
from zoneinfo import ZoneInfo

from pydantic_core import to_json

from claw_services._all import AREAS, service_class
from claw_services._values import Model, Time
from claw_services.core._documents import SUFFIXES, check_version, read_document, validated
from claw_services.core._errors import suggestion
from claw_services.core._owner import Owner
from claw_services.core._tables import Record, Rows
from claw_taxonomy import InputError

WORLD_VERSION = 1
PLAN = "plan.json"  # beside a generated world, and no part of it
Records = Mapping[str, Sequence[Mapping[str, Any]]]  # by table, as in "gmail.messages"


class Header(Model):
    version: Literal[1] = 1
    now: Time
    timezone: ZoneInfo = ZoneInfo("UTC")
    owner: Owner
    noise: tuple[Mapping[str, tuple[str, ...]], ...] = ()  # the ids, by table, that each unit of a noise ratio added


class Layer(NamedTuple):
    path: object
    field: str
    rows: Any


def record_class(table: str) -> type[Record]:
    """Raises ValueError."""
    service, _, name = table.partition(".")
    if service not in AREAS:
        raise ValueError(f"there is no service called {service!r}{suggestion(service, AREAS)}")
    tables = service_class(service).tables()
    if name not in tables:
        raise ValueError(f"there is no table {table!r}, only {', '.join(f'{service}.{each}' for each in tables)}")
    return tables[name]


class Blueprint:
    def __init__(
        self, header: Header, layers: Mapping[str, Layer], base: "Blueprint | None" = None, digest: str = ""
    ) -> None:
        self.header, self._layers, self._base = header, layers, base
        self.digest: str = base.digest if base else digest  # of the files' content, without amendments
        self._rows: dict[str, Rows] = {}

    @classmethod
    def open(cls, path: Path) -> "Blueprint":
        """One file, or a folder with a file called `world` and one for each service."""
        files = sorted(each for each in path.iterdir() if each.suffix.lower() in SUFFIXES) if path.is_dir() else [path]
        main = next((each for each in files if each == path or each.stem == "world"), None)
        if main is None:
            raise InputError(f"{path} is not a world: it has no world.yaml")
        document = read_document(main)
        check_version(document, WORLD_VERSION, main)
        return cls.of(document, main, [each for each in files if each != main and each.name != PLAN])

    @classmethod
    def of(cls, whole: Mapping[str, Any], main: object, files: Sequence[Path] = ()) -> "Blueprint":
        document = {field: value for field, value in whole.items() if field != "records"}
        layers = _layers(whole.get("records", {}), main)
        for file in files:
            for name, rows in read_document(file).items():
                if (table := f"{file.stem}.{name}") in layers:
                    raise InputError(f"{file}: {name}: {layers[table].path} fills this table too")
                layers[table] = Layer(file, name, rows)
        content = to_json([document, {table: layer.rows for table, layer in layers.items()}], fallback=str)
        digest = hashlib.blake2b(content, digest_size=8).hexdigest()
        return cls(validated(partial(Header.model_validate, document), main), layers, digest=digest)

    def amended(self, records: Records, source: object, **header: Any) -> "Blueprint":
        """A row with a known id says `amend: true` and the fields to change, or `deleted: true`."""
        return Blueprint(self.header.model_copy(update=header), _layers(records, source), self)

    def without(self, ids: Mapping[str, Collection[str]]) -> "Blueprint":
        present = {table: [id for id in its if id in self.rows(table).by_id] for table, its in ids.items()}
        return self.amended({table: [{"id": id, "deleted": True} for id in its] for table, its in present.items()}, "")

    def check(self) -> None:
        """Validates its own layers. A table is otherwise validated when it is first used."""
        for table in self._layers:
            self.rows(table)

    def rows(self, table: str) -> Rows:
        """Shared: copy it before a change."""
        if table not in self._rows:
            rows = self._base.rows(table) if self._base else Rows({})
            self._rows[table] = self._overlaid(rows, table) if table in self._layers else rows
        return self._rows[table]

    def _overlaid(self, under: Rows, table: str) -> Rows:
        path, field, given = self._layers[table]
        try:
            kind = record_class(table)
        except ValueError as error:
            raise InputError(f"{path}: {field}: {error}") from None
        if not isinstance(given, Sequence) or not all(isinstance(row, Mapping) for row in given):
            raise InputError(f"{path}: {field}: should be a list of records")
        rows, seen, context = under.copy(), set(), {"zone": self.header.timezone}
        for place, row in enumerate(given):
            id = str(row.get("id"))
            earlier = under.by_id.get(id)
            if id in seen:
                raise InputError(f"{path}: {field}.{place}.id: {id!r} is there twice")
            seen.add(id)
            if row.get("deleted") is True and (earlier or self._base is None):
                rows.set(id, None)
                continue
            if bool(earlier) != (row.get("amend") is True):
                fault = "is in the world already; choose another, or add `amend: true`" if earlier else "is not there"
                raise InputError(f"{path}: {field}.{place}.id: {id!r} {fault}")
            whole = {**vars(earlier), **{key: row[key] for key in row if key != "amend"}} if earlier else row
            record = validated(partial(kind.model_validate, whole, context=context), path, f"{field}.{place}")
            rows.set(record.id, record)
        return rows


def _layers(records: Any, path: object) -> dict[str, Layer]:
    if not isinstance(records, Mapping):
        raise InputError(f"{path}: records: should map tables, such as gmail.messages, to lists of records")
    return {table: Layer(path, f"records.{table}", rows) for table, rows in records.items()}
