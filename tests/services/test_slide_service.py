import pytest

FAIR = {"deck_id": "DECK-102"}


def headings(outline):
    return [each["heading"] for each in outline["slides"]]


def test_slides_are_added_moved_and_deleted_by_number(app):
    app("slide_add_slide", **FAIR, heading="Why", number=2, speaker_notes="Mention frost.")
    app("slide_reorder_slides", **FAIR, order=[1, 4, 3, 2])
    app("slide_delete_slide", **FAIR, number=3)
    assert headings(app("slide_open_deck", **FAIR)) == ["Fernhill Instruments", "Three devices", "Why"]
    assert app.ids("slide_list_decks", query="frost") == ["DECK-102"]
    app.refused("slide_reorder_slides", 422, **FAIR, order=[1, 1, 2])
    app.refused("slide_add_slide", 409, **FAIR, heading="Far", number=5)
    app.refused("slide_get_slide", 404, **FAIR, number=4)


@pytest.mark.parametrize(
    "content",
    [
        {"lines": ["a"] * 7},
        {"lines": ["a" * 121]},
        {"lines": ["a\nb"]},
        {"right_lines": ["a"]},
        {"layout": "quote"},
        {"heading": "a" * 81},
    ],
)
def test_a_slide_must_fit_its_layout(app, content):
    app.refused("slide_edit_slide", 422, **FAIR, number=3, **content)


def test_a_copy_keeps_speaker_notes_and_not_comments(app):
    app.happen("slide_comment", by="jonah@fernhill.example", **FAIR, number=3, text="Add prices?")
    assert len(app("slide_edit_slide", **FAIR, number=3, layout="quote", lines=["It works."])["comments"]) == 1
    app("slide_duplicate_slide", **FAIR, number=3)
    copy = app("slide_get_slide", **FAIR, number=4)
    assert (copy["speaker_notes"], copy["comments"]) == ("Hand the soil probe round.", [])
    deck = app("slide_create_deck", title="Autumn fair", copy_of="DECK-102")
    assert [each["comment_count"] for each in deck["slides"]] == [0, 0, 0, 0]


def test_a_deck_has_from_one_to_sixty_slides(app):
    id = app("slide_create_deck", title="Viva")["id"]
    app.refused("slide_delete_slide", 409, deck_id=id, number=1)
    for _ in range(59):
        app("slide_duplicate_slide", deck_id=id, number=1)
    app.refused("slide_add_slide", 409, deck_id=id, heading="More")
    app("slide_delete_deck", deck_id=id)
    app.refused("slide_open_deck", 404, deck_id=id)
