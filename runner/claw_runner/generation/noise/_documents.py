"""Things written down, and not looked at again."""

from claw_runner.generation._noise_kind import Noise
from claw_runner.generation._scene import Scene
from claw_runner.generation._time import spoken
from claw_runner.generation.noise._wording import Wording


def _dated(scene: Scene, title: str) -> str:
    """For the services in which a name must be unique."""
    return f"{title} ({scene.now:%Y-%m-%d %H.%M})"


def diary_note(scene: Scene) -> None:
    words = Wording(scene)
    title = f"{words.fill('<Diary|Jottings|Odds and ends>')}, {spoken(scene.now.date())}"
    id = scene.do("notes_create_note", title=title, body=words.paragraphs("diary", 5, 7))["id"]
    if scene.random.random() < 0.2:
        scene.do("notes_trash_note", note_id=id)


def passing_chore(scene: Scene) -> None:
    title, notes = Wording(scene).parts("chore")
    id = scene.do("todo_create_task", title=title, notes=notes, priority=scene.pick("low", "normal"))["id"]
    scene.do("todo_complete_task" if scene.random.random() < 0.75 else "todo_delete_task", log=title, task_id=id)


def vault_note(scene: Scene) -> None:
    words = Wording(scene)
    body = f"# {words.one('hobby_title')}\n\n{words.paragraphs('hobby_point', 3, 4)}\n\n#clippings"
    path = f"Clippings/{_dated(scene, 'Reading')}.md"
    scene.do("obsidian_create_note", log=path, path=path, body=body)


def notion_page(scene: Scene) -> None:
    words = Wording(scene)
    title = f"Reading notes: {words.one('trade_title')}"
    scene.do("notion_create_page", title=title, blocks=words.several("trade_point", 4, 6))


def shared_file(scene: Scene) -> None:
    words = Wording(scene)
    name, text = _dated(scene, words.fill("Notes on {theme}")), words.paragraphs("minute", 4, 6)
    scene.do("drive_receive", by=words.colleague.email, name=f"{name}.txt", text=text)


def background_article(scene: Scene) -> None:
    words = Wording(scene)
    title, body = _dated(scene, words.one("trade_title")), words.paragraphs("trade_point", 5, 7)
    scene.do("kb_post", by=words.colleague.email, title=title, category="Background reading", body=body)


def reference(scene: Scene) -> None:
    words = Wording(scene)
    item = {"title": words.one("trade_title"), "abstract": " ".join(words.several("trade_point", 2, 3))}
    authors = [words.fill("<Small Business|Trade Research|Workplace Studies> <Institute|Council>")]
    year = scene.now.year - scene.random.randint(1, 9)
    scene.do("zotero_add_item", kind="report", authors=authors, year=year, tags=["background"], **item)


def tally_sheet(scene: Scene) -> None:
    words = Wording(scene)
    title = _dated(scene, words.fill("<Quiz scores|Table tennis ladder|Guess the jar>"))
    rows = [[each.first, scene.random.randint(3, 30)] for each in scene.cast.colleagues]
    scene.do("sheet_create_workbook", title=title, rows=[["Who", "Points"], *rows])


def lunchtime_talk(scene: Scene) -> None:
    words = Wording(scene)
    deck = scene.do("slide_create_deck", title=_dated(scene, words.fill("Lunchtime talk on {theme}")))["id"]
    for heading, notes in zip(("Why it matters", "Elsewhere"), words.several("trade_point", 2, 2), strict=True):
        lines = [words.one("trade_title")]
        scene.do("slide_add_slide", log=False, deck_id=deck, heading=heading, lines=lines, speaker_notes=notes)


NOISES = (
    Noise(diary_note, weight=2.5),
    Noise(passing_chore, weight=3),
    Noise(vault_note, ("obsidian",), weight=1.2),
    Noise(notion_page, ("notion",), at_work=True, weight=1.2),
    Noise(shared_file, ("drive",), at_work=True, weight=1.2),
    Noise(background_article, ("kb",), at_work=True),
    Noise(reference, ("zotero",), weight=0.7),
    Noise(tally_sheet, ("sheet",), at_work=True, weight=0.5),
    Noise(lunchtime_talk, ("slide",), at_work=True, weight=0.5),
)
