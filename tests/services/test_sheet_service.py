import pytest

BUDGET, LEAD_TIMES = {"workbook_id": "WB-101"}, {"workbook_id": "WB-102"}
DANA = "dana@fernhill.example"


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("=D6", 3364.25),
        ("1 + 2 * -(3 - 5) / 8 - 1", 0.5),
        ("=0.1+0.2", 0.3),
        ("=average(B1:B5)", 2250),
        ("=MAX($C$2:C5, 10) - MIN(C2:C5)", 2830.5),
        ("=A2", "Freight"),
        ("=Z9+1", 1),
        ("=A2+1", "#VALUE!"),
        ("=B2:B3", "#VALUE!"),
        ("=1/Z9", "#DIV/0!"),
        ("=AVERAGE(A1:A3)", "#DIV/0!"),
        ("=99999999*99999999", "#NUM!"),
    ],
)
def test_formulas(app, formula, value):
    assert app("sheet_compute", **BUDGET, formula=formula) == {"value": value}


@pytest.mark.parametrize(
    "formula", ["=", "=1+", "=(1", "=1 2", "=2**3", "=SUM", "=COUNT(A1)", "=A0", "=AA1", "=Q1!A1", "=" + "(" * 200]
)
def test_an_unreadable_formula_is_not_saved(app, formula):
    app.refused("sheet_set_cells", 422, **BUDGET, start="F1", rows=[[formula]])


def test_a_change_and_an_error_reach_the_totals(app):
    app("sheet_set_cells", **BUDGET, start="C4", rows=[["420"]])
    total = app("sheet_get_range", **BUDGET, range="C6:Z99")
    assert (total["values"], total["formulas"]) == ([[5735.75, 3264.25]], {"C6": "=SUM(C2:C5)", "D6": "=B6-C6"})
    app("sheet_set_cells", **BUDGET, start="C4", rows=[["=1/0"]])
    assert app("sheet_compute", **BUDGET, formula="D6") == {"value": "#DIV/0!"}


def test_a_circle_is_refused_and_a_long_chain_is_not(app):
    assert "circular" in app.refused("sheet_set_cells", 409, **BUDGET, start="C2", rows=[["=D6"]])
    id = app("sheet_create_workbook", title="Chain", rows=[[f"=A{row + 1}+1"] for row in range(1, 1000)] + [[1]])["id"]
    assert app("sheet_compute", workbook_id=id, formula="A1") == {"value": 1000}
    assert "full" in app.refused("sheet_append_row", 409, workbook_id=id, values=[1])


def test_a_tab_has_limits(app):
    app.refused("sheet_set_cells", 422, **BUDGET, start="Z1", rows=[[1, 2]])
    assert "narrow" in app.refused("sheet_set_cells", 409, **BUDGET, start="A9", rows=[["=SUM(B1:Z999)"]] * 20)
    app("sheet_set_cells", **BUDGET, start="Z999", rows=[[1]])
    assert "in parts" in app.refused("sheet_get_range", 409, **BUDGET)


def test_references_and_protection_follow_an_inserted_row(app):
    app("sheet_insert_row", **BUDGET, row=3, values=["Repairs", None, 100, "=B3-C3"])
    total = app("sheet_get_range", **BUDGET, range="C7:D7")
    assert (total["values"], total["formulas"]) == ([[5735.75, 3264.25]], {"C7": "=SUM(C2:C6)", "D7": "=B7-C7"})
    assert app("sheet_open_workbook", **BUDGET)["tabs"][0]["protected"] == [{"range": "B2:B6", "editor": DANA}]


def test_only_its_editor_changes_a_protected_range(app):
    assert DANA in app.refused("sheet_set_cells", 403, **BUDGET, start="A2", rows=[["Freight", 1]])
    app.refused("sheet_insert_row", 403, **BUDGET, row=3, values=["Repairs", 500])
    assert app.happen("sheet_edit", by=DANA, **BUDGET, start="B2", rows=[[1]])["values"] == [[1]]
    app.happen("sheet_protect", by=DANA, **LEAD_TIMES, range="a1:f1")
    app.refused("sheet_delete_workbook", 403, **LEAD_TIMES)


def test_workbooks_and_tabs(app):
    app("sheet_add_tab", **LEAD_TIMES, name="Codes")
    app.refused("sheet_add_tab", 409, **LEAD_TIMES, name="codes")
    assert app("sheet_append_row", **LEAD_TIMES, tab="codes", values=["007", "7"])["values"] == [["007", 7]]
    assert app("sheet_append_row", **LEAD_TIMES, values=["2026-03-02"])["range"] == "A7"
    assert "Deliveries, Codes" in app.refused("sheet_get_range", 404, **LEAD_TIMES, tab="Orders")
    app("sheet_rename_workbook", **LEAD_TIMES, title="Delays")
    assert app.ids("sheet_list_workbooks", query="delays") == ["WB-102"]
    app("sheet_delete_workbook", **LEAD_TIMES)
    assert app.ids("sheet_list_workbooks") == ["WB-101"]
