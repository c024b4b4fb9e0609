"""Folds that keep a scenario's variants together."""

import hashlib
from collections.abc import Sequence


def grouped_folds(groups: Sequence[str], n_folds: int = 5) -> list[int]:
    """The fold of each row. It depends on the groups' names alone, not on the rows' order or labels."""
    shuffled = sorted(set(groups), key=lambda group: hashlib.blake2b(group.encode(errors="replace")).digest())
    fold_of = {group: place % n_folds for place, group in enumerate(shuffled)}
    return [fold_of[group] for group in groups]
