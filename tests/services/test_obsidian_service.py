import pytest

OUTLINE, METHODS, STOCK = "Dissertation/Outline.md", "Dissertation/Methods.md", "Concepts/Safety stock.md"
SPREAD, PLAN = "Concepts/Lead time variability.md", "Running/Spring plan.md"


def paths(app, tool, **arguments):
    return [each["path"] for each in app.items(tool, **arguments)]


def test_links_lead_both_ways(app):
    note = app("obsidian_get_note", path="dissertation/outline")
    assert (note["links"], note["unresolved_links"]) == ([SPREAD, STOCK, METHODS], ["Findings"])
    assert paths(app, "obsidian_list_backlinks", path=STOCK) == [SPREAD, OUTLINE]
    app("obsidian_delete_note", path=METHODS)
    app("obsidian_create_note", path="Dissertation/Findings")
    assert app("obsidian_get_note", path=OUTLINE)["unresolved_links"] == ["Methods"]


def test_tags_nest_and_folders_match_whole(app):
    assert paths(app, "obsidian_search_notes", tag="#msc", folder="Concepts/") == [SPREAD, STOCK]
    assert paths(app, "obsidian_search_notes", folder="Con") == []
    app.happen("obsidian_clip", path="Clips/Ports", url="https://news.example/ports#top", text="# Ports\nQueue #2")
    assert app.items("obsidian_list_tags")[:2] == [{"tag": "clipping", "notes": 1}, {"tag": "draft", "notes": 1}]


def test_renaming_rewrites_links_and_keeps_their_headings_and_aliases(app):
    assert app("obsidian_rename_note", path=STOCK, new_path="Buffers")["links_rewritten_in"] == [SPREAD, OUTLINE]
    assert "[[Buffers#Rule of thumb|the buffer]]" in app("obsidian_get_note", path=SPREAD)["body"]


def test_a_renamed_note_does_not_capture_its_namesakes_links(app):
    app("obsidian_rename_note", path=PLAN, new_path="Methods.md")
    assert "[[Dissertation/Methods]]" in app("obsidian_get_note", path=OUTLINE)["body"]


def test_linking_and_unlinking_edit_the_text(app):
    app("obsidian_update_note", path=PLAN, body="Rest.")
    app("obsidian_append_to_note", path=PLAN, text="See:")
    assert app("obsidian_link_notes", path=PLAN, to_path=OUTLINE)["body"] == "Rest.\nSee:\n[[Outline]]"
    app.refused("obsidian_link_notes", 409, path=PLAN, to_path=OUTLINE)
    assert "drives the buffer that" in app("obsidian_unlink_notes", path=SPREAD, to_path=STOCK)["body"]
    app.refused("obsidian_unlink_notes", 409, path=SPREAD, to_path=STOCK)


def test_a_path_holds_one_note(app):
    app.refused("obsidian_create_note", 409, path=METHODS.upper())
    app.refused("obsidian_rename_note", 409, path=PLAN, new_path=METHODS)
    assert METHODS in app.refused("obsidian_get_note", 404, path="Methods")


@pytest.mark.parametrize("path", ["../Up", "/Top", "A//B", "A#B", ".md"])
def test_a_path_stays_in_the_vault_and_can_be_linked_to(app, path):
    app.refused("obsidian_create_note", 422, path=path)
