"""Text that is put together from the parts in `seeds/noise.yaml`, and the records that noise keeps for itself."""

import re
from functools import cache
from typing import Any

from claw_datasets._bundled import SEEDS
from claw_runner.generation._scene import Scene
from claw_services.core._documents import read_document

_CHOICE, _SLOT = re.compile(r"<([^<>]*)>"), re.compile(r"\{(\w+)\}")


@cache
def _lists() -> dict[str, list[str]]:
    return {
        name: [" ".join(entry.split()) for entry in re.split(r"\n(?! )", text.strip())]
        for name, text in read_document(SEEDS / "noise.yaml").items()
    }


def entries(name: str) -> list[str]:
    return _lists()[name]


class Wording:
    """The words of one beat, whose people, goods and figures stay the same from one text to the next."""

    def __init__(self, scene: Scene) -> None:
        self._random, persona = scene.random, scene.persona
        self.colleague, self.other = scene.random.sample(scene.cast.colleagues, 2)
        self.friend = scene.pick(*scene.cast.friends)
        self._slots = {
            "me": scene.me,
            "colleague": self.colleague.first,
            "other": self.other.first,
            "friend": self.friend.first,
            "city": persona.city,
            "industry": persona.industry,
            "town": scene.pick(*persona.other_cities),
            "interest": scene.pick(*persona.interests),
        }
        self._slots["goods"], self._slots["other_goods"] = scene.random.sample(persona.goods, 2)
        self._figures()

    def _figures(self) -> None:
        """Round or in words, so that none is taken for a storyline's."""
        hundreds = self._random.randrange(200, 900, 10)
        self._slots |= {
            "few": self._random.choice(["three", "four", "five", "six", "seven", "eight"]),
            "dozens": str(self._random.randrange(20, 65, 5)),
            "hundreds": str(hundreds),
            "fewer": str(hundreds - self._random.randrange(20, 90, 10)),
        }

    def fill(self, template: str) -> str:
        chosen = _CHOICE.sub(lambda found: self._random.choice(found[1].split("|")), template)
        return _SLOT.sub(lambda found: self._slot(found[1]), chosen)

    def one(self, name: str) -> str:
        return self.fill(self._random.choice(entries(name)))

    def parts(self, name: str) -> list[str]:
        return [self.fill(each) for each in self._random.choice(entries(name)).split(" // ")]

    def several(self, name: str, least: int, most: int) -> list[str]:
        """Different entries, each with figures of its own."""
        texts = []
        for entry in self._random.sample(entries(name), self._random.randint(least, most)):
            self._figures()
            texts.append(self.fill(entry))
        return texts

    def paragraphs(self, name: str, least: int, most: int) -> str:
        return "\n\n".join(self.several(name, least, most))

    def letter(self, to: str, text: str, by: str) -> str:
        return f"{self.fill('<Hi|Hi|Hello>')} {to},\n{text}\n{self.one('sign_off')},\n{by}"

    def _slot(self, name: str) -> str:
        if (key := name.lower()) not in self._slots:
            self._slots[key] = self.one(key)
        text = self._slots[key]
        return text if name == key else text[0].upper() + text[1:]


def own(scene: Scene, table: str, make: str, /, name: str, **arguments: Any) -> str:
    """The id of the record of this name, which is made on first use."""
    found = scene.records(table, name=name)
    return str((found[0] if found else scene.do(make, log=False, name=name, **arguments))["id"])
