from collections.abc import Callable, Iterable


def reachable(starts: Iterable[str], step: Callable[[str], Iterable[str]]) -> list[str]:
    """The starts and all that they lead to, nearest first. Safe where the steps go round in a circle."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for current in found:
        for following in step(current):
            if following not in seen:
                seen.add(following)
                found.append(following)
    return found
