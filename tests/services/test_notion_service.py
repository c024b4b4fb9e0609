import pytest


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ([("stage", "=", "in progress")], [105, 107]),
        ([("Stage", "!=", "Planned"), ("Due", ">", "2026-03-20")], [106, 107]),
        ([("Budget", "<=", "6500")], [107, 108]),
        ([("Budget", "is_empty", "")], [105]),
        ([("Lead", "contains", "Tessa")], [106, 108]),
    ],
)
def test_a_row_must_pass_every_filter(app, filters, found):
    filters = [{"property": name, "op": op, "value": value} for name, op, value in filters]
    assert app.ids("notion_query_database", database_id="DB-101", filters=filters) == [f"PAGE-{each}" for each in found]


def test_rows_that_lack_the_sorted_property_come_last(app):
    found = app.ids("notion_query_database", database_id="DB-101", sort_by="Budget", descending=True)
    assert found == ["PAGE-106", "PAGE-107", "PAGE-108", "PAGE-105"]
    by_stage = [{"property": "Stage", "op": "<", "value": "Done"}]
    assert "numbers and dates" in app.refused("notion_query_database", 422, database_id="DB-101", filters=by_stage)


@pytest.mark.parametrize(
    "wrong",
    [
        {"Stage": "Soon"},
        {"Budget": "lots"},
        {"Budget": "nan"},
        {"Budget": True},
        {"Due": 0},
        {"Lead": "Owen"},
        {"Size": 1},
    ],
)
def test_a_value_must_suit_its_property(app, wrong):
    assert next(iter(wrong)) in app.refused("notion_set_properties", 422, page_id="PAGE-105", properties=wrong)


def test_a_new_database_takes_typed_rows(app):
    columns = [{"name": "Cost", "type": "number"}, {"name": "Paid", "type": "checkbox"}]
    database = app("notion_create_database", title="Kit", properties=columns)
    assert app.items("notion_list_databases")[-1] == database
    row = app("notion_create_page", title="Banner", parent_id=database["id"], properties={"cost": "80.5"})
    assert row["properties"] == {"Cost": 80.5}
    unpaid = [{"property": "Paid", "value": False}]
    assert app.ids("notion_query_database", database_id=database["id"], filters=unpaid) == [row["id"]]
    changed = app("notion_set_properties", page_id=row["id"], properties={"Cost": "", "Paid": "true"})
    assert changed["properties"] == {"Paid": True}
    app.refused("notion_create_database", 422, title="Kit", properties=columns * 2)
    app.refused("notion_create_database", 422, title="Kit", properties=[{"name": "Size", "type": "select"}])
    app.refused("notion_set_properties", 409, page_id="PAGE-101", properties={"Cost": 1})


def test_restoring_undoes_just_what_archiving_took(app):
    app("notion_archive_page", page_id="PAGE-103")
    assert app("notion_archive_page", page_id="PAGE-101") == {"page_ids": ["PAGE-101", "PAGE-102"]}
    assert "restore PAGE-101" in app.refused("notion_append_blocks", 409, page_id="PAGE-102", blocks=["More"])
    assert "restore PAGE-101" in app.refused("notion_restore_page", 409, page_id="PAGE-103")
    app("notion_restore_page", page_id="PAGE-101")
    assert app.ids("notion_search_pages", archived=True) == ["PAGE-103"]


def test_pages_move_within_the_tree_and_rows_do_not(app):
    assert "itself" in app.refused("notion_move_page", 409, page_id="PAGE-101", parent_id="PAGE-103")
    assert "database" in app.refused("notion_move_page", 409, page_id="PAGE-105", parent_id="PAGE-101")
    app("notion_move_page", page_id="PAGE-104", parent_id="PAGE-101")
    assert app.ids("notion_search_pages", parent_id="PAGE-101") == ["PAGE-102", "PAGE-104"]


def test_a_page_names_who_last_wrote_in_it(app):
    app("notion_append_blocks", page_id="PAGE-107", blocks=["Banner ordered."])
    app.happen("notion_contribute", by="dana@fernhill.example", page_id="PAGE-107", blocks=["Paid."])
    page = app("notion_get_page", page_id="PAGE-107")
    assert (page["blocks"], page["edited_by"]) == (["Banner ordered.", "Paid."], "dana@fernhill.example")
