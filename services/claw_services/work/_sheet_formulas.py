"""A1 references, and formulas: arithmetic, SUM, AVERAGE, MIN and MAX over the cells of one tab."""

import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, Self

from claw_services._kit import Invalid, Refused
from claw_services._values import preview

Value = int | float | str
Grid = Sequence[Sequence[Value]]
Place = tuple[int, int]  # row and column, from 0

ROWS, COLUMNS = 1000, 26
LARGEST_NUMBER = 10**15
_LONGEST_FORMULA, _DEEPEST = 300, 20
_MOST_REFERENCES = 300_000  # in a tab, counting each cell of each range
_CELL = re.compile(r"(\$?[A-Z]\$?)([0-9]{1,6})")
_TOKEN = re.compile(r"[0-9]*\.?[0-9]+|[A-Z$][A-Z$0-9]*(?::[A-Z$0-9]+)?|\S")
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_FUNCTIONS: dict[str, Callable[[list[float]], float]] = {
    "SUM": math.fsum,
    "AVERAGE": lambda numbers: math.fsum(numbers) / len(numbers),
    "MIN": lambda numbers: min(numbers, default=0),
    "MAX": lambda numbers: max(numbers, default=0),
}
_ERRORS = ("#DIV/0!", "#VALUE!", "#NUM!")


class Area(NamedTuple):
    """From 0, with both ends included."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def parse(cls, text: str) -> Self:
        corners = [_CELL.fullmatch(each) for each in text.strip().upper().split(":", 1)]
        rows = [int(each[2]) - 1 for each in corners if each]
        columns = [ord(each[1].strip("$")) - ord("A") for each in corners if each]
        if not all(corners) or not all(0 <= row < ROWS for row in rows):
            raise Invalid(f"{preview(text)!r} is no cell or range, such as B2 or A1:C9, within A1:Z{ROWS}")
        return cls(min(rows), min(columns), max(rows), max(columns))

    def __str__(self) -> str:
        return ":".join(dict.fromkeys([cell_name((self.top, self.left)), cell_name((self.bottom, self.right))]))

    @property
    def size(self) -> int:
        return (self.bottom - self.top + 1) * (self.right - self.left + 1)

    def places(self) -> Iterator[Place]:
        return (
            (row, column) for row in range(self.top, self.bottom + 1) for column in range(self.left, self.right + 1)
        )

    def holds(self, place: Place) -> bool:
        return self.top <= place[0] <= self.bottom and self.left <= place[1] <= self.right


class _Call(NamedTuple):
    name: str  # of a function or an operator
    arguments: tuple["_Node", ...]


_Node = float | Area | _Call


class _CellError(Exception):
    """Shown as the cell's value."""


class _Parser:
    def __init__(self, formula: str) -> None:
        self._formula = formula
        if len(formula) > _LONGEST_FORMULA:
            raise self._wrong(f"it is longer than {_LONGEST_FORMULA} characters")
        self._tokens = ["", *reversed(_TOKEN.findall(formula.upper().removeprefix("=")))]
        self.areas: list[Area] = []
        self.tree = self._sum(0)
        self._expect("")

    def _wrong(self, cause: str) -> Invalid:
        known = f"numbers, cells of the same tab, + - * / ( ) and {', '.join(_FUNCTIONS)}"
        return Invalid(f"cannot read the formula {preview(self._formula)!r}: {cause}. Formulas hold {known}")

    def _unexpected(self, token: str) -> Invalid:
        return self._wrong(f"{token!r} is unexpected" if token else "it ends too soon")

    def _expect(self, wanted: str) -> None:
        if (token := self._tokens.pop()) != wanted:
            raise self._unexpected(token)

    def _sum(self, depth: int) -> _Node:
        node = self._product(depth)
        while self._tokens[-1] in ("+", "-"):
            node = _Call(self._tokens.pop(), (node, self._product(depth)))
        return node

    def _product(self, depth: int) -> _Node:
        node = self._operand(depth)
        while self._tokens[-1] in ("*", "/"):
            node = _Call(self._tokens.pop(), (node, self._operand(depth)))
        return node

    def _operand(self, depth: int) -> _Node:
        if depth > _DEEPEST:
            raise self._wrong("it nests too deeply")
        token = self._tokens.pop()
        if token in ("+", "-"):
            return _Call(token, (0.0, self._operand(depth + 1)))
        if token == "(":
            inner = self._sum(depth + 1)
            self._expect(")")
            return inner
        if token in _FUNCTIONS:
            self._expect("(")
            arguments = [self._sum(depth + 1)]
            while self._tokens[-1] == ",":
                self._tokens.pop()
                arguments.append(self._sum(depth + 1))
            self._expect(")")
            return _Call(token, tuple(arguments))
        if re.fullmatch(r"[0-9]*\.?[0-9]+", token):
            return float(token)
        if not _CELL.match(token):
            raise self._unexpected(token)
        self.areas.append(Area.parse(token))
        return self.areas[-1]


class Calculation:
    """The values of a tab. Raises if a formula cannot be read or depends on itself."""

    def __init__(self, grid: Grid) -> None:
        self.values = {(row, column): each for row, cells in enumerate(grid) for column, each in enumerate(cells)}
        formulas = {place: _Parser(str(each)) for place, each in self.values.items() if is_formula(each)}
        if sum(area.size for each in formulas.values() for area in each.areas) > _MOST_REFERENCES:
            raise Refused(f"the formulas of a tab refer to at most {_MOST_REFERENCES} cells in all; narrow the ranges")
        needs = {
            place: [needed for area in each.areas for needed in area.places() if needed in formulas]
            for place, each in formulas.items()
        }
        try:
            for place in TopologicalSorter(needs).static_order():
                self.values[place] = self._result(formulas[place].tree)
        except CycleError as error:
            raise Refused(f"circular reference: {preview(' -> '.join(map(cell_name, error.args[1])))}") from None

    def value_of(self, formula: str) -> Value:
        return self._result(_Parser(formula).tree)

    def _result(self, tree: _Node) -> Value:
        if isinstance(tree, Area) and tree.size == 1:
            return self.values.get((tree.top, tree.left), "")
        try:
            number = float(f"{self._number(tree):.15g}")  # as spreadsheets do, so that 0.1 + 0.2 is 0.3
        except ZeroDivisionError:
            return "#DIV/0!"
        except _CellError as error:
            return str(error)
        return int(number) if number.is_integer() else number

    def _number(self, node: _Node) -> float:
        if isinstance(node, Area):
            value = self._held((node.top, node.left)) or 0
            if node.size > 1 or isinstance(value, str):
                raise _CellError("#VALUE!")
            return value
        if isinstance(node, float):
            number = node
        elif node.name in _OPERATORS:
            number = _OPERATORS[node.name](self._number(node.arguments[0]), self._number(node.arguments[1]))
        else:
            number = _FUNCTIONS[node.name]([each for argument in node.arguments for each in self._numbers(argument)])
        if abs(number) > LARGEST_NUMBER:
            raise _CellError("#NUM!")
        return number

    def _numbers(self, node: _Node) -> list[float]:
        """A function passes over text and empty cells."""
        if isinstance(node, Area):
            return [each for each in map(self._held, node.places()) if not isinstance(each, str)]
        return [self._number(node)]

    def _held(self, place: Place) -> Value:
        if (value := self.values.get(place, "")) in _ERRORS:
            raise _CellError(value)
        return value


def is_formula(value: Value) -> bool:
    return isinstance(value, str) and value.startswith("=")


def cell_name(place: Place) -> str:
    return f"{chr(ord('A') + place[1])}{place[0] + 1}"


def shifted(references: str, from_row: int) -> str:
    """A formula or a range, once a row has been inserted at this one, counted from 1."""

    def moved(cell: re.Match[str]) -> str:
        row = int(cell[2])
        return f"{cell[1]}{min(row + 1, ROWS) if row >= from_row else row}"

    return _CELL.sub(moved, references.upper())
