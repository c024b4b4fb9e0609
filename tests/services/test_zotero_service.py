import pytest

PAPER = {"title": "Late again", "authors": ["Abara, Joy"], "year": 2025}
TITLE, SOURCE = "Lead time variability in small manufacturers", "Journal of Supply Practice"
DOI = "10.5555/jsp.2021.014"


def test_a_doi_is_in_the_library_once_however_it_is_written(app):
    assert "REF-101" in app.refused("zotero_add_item", 409, **PAPER, doi=f"https://doi.org/{DOI.upper()}")
    app.refused("zotero_update_item", 409, item_id="REF-102", doi=DOI)
    app.refused("zotero_add_item", 422, **PAPER, doi="jsp.2021")
    app("zotero_delete_item", item_id="REF-101")
    assert app("zotero_add_item", **PAPER, doi=f"doi:{DOI}")["doi"] == DOI


def test_a_reference_outlives_its_place_in_a_collection(app):
    collection = app("zotero_create_collection", name="Chapter 2")
    assert app.items("zotero_list_collections")[-1] == collection
    app.refused("zotero_create_collection", 409, name="chapter 2")
    place = {"item_id": "REF-101", "collection_id": collection["id"]}
    app("zotero_add_to_collection", **place)
    app.refused("zotero_add_to_collection", 409, **place)
    assert app.ids("zotero_search_items", collection_id=collection["id"]) == ["REF-101"]
    assert app("zotero_remove_from_collection", **place)["collection_ids"] == ["COL-101"]
    app.refused("zotero_remove_from_collection", 409, **place)


def test_notes_and_tags_find_a_reference(app):
    app("zotero_add_note", item_id="REF-102", text="Borrowed until Easter.")
    app("zotero_update_item", item_id="REF-102", tags=["variability", "variability"])
    assert app("zotero_get_item", item_id="REF-102")["tags"] == ["variability"]
    assert app.ids("zotero_search_items", query="easter") == ["REF-102"]
    assert app.ids("zotero_search_items", tag="Variability") == ["REF-104", "REF-102", "REF-101"]


@pytest.mark.parametrize(
    ("id", "style", "text"),
    [
        (
            "REF-101",
            "apa",
            f"Halvorsen, S., & Mbeki, T. J. (2021). {TITLE}. {SOURCE}, 14, 201-219. https://doi.org/{DOI}",
        ),
        (
            "REF-101",
            "harvard",
            f"Halvorsen, S. and Mbeki, T. J. (2021) '{TITLE}', {SOURCE}, 14, pp. 201-219, doi: {DOI}.",
        ),
        (
            "REF-101",
            "ieee",
            f'S. Halvorsen and T. J. Mbeki, "{TITLE}," {SOURCE}, vol. 14, pp. 201-219, 2021, doi: {DOI}.',
        ),
        ("REF-102", "ieee", "M. Castellane, Inventory under uncertainty. Harbourgate Press, 2018."),
        ("REF-106", "apa", "Small Makers Council. (2025). Supplier delays survey 2025."),
    ],
)
def test_citations(app, id, style, text):
    assert app("zotero_format_citation", item_id=id, style=style) == {"text": text}


def test_citing_a_retracted_work_warns(app):
    app.happen("zotero_retract", item_id="REF-103", reason="flawed data")
    assert app("zotero_format_citation", item_id="REF-103")["warning"] == "retracted: flawed data"
