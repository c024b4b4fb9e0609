import pytest

from claw_analytics import InputError

PROBE, BOARD, BOX, CARTON, LATE = "PRD-101", "PRD-105", "PRD-107", "PRD-108", "PO-102"


def items(*pairs):
    return [{"product_id": id, "quantity": quantity} for id, quantity in pairs]


def test_an_order_counts_towards_the_reorder_point_until_it_is_cancelled(app):
    assert app.ids("inventory_list_products", needs_reorder_only=True) == [CARTON]
    order = app("inventory_create_order", items=items((CARTON, 25), (BOX, 250), (CARTON, 25)))
    assert (order["total"], order["expected"], len(order["lines"])) == (160, "2026-03-17", 2)
    assert app.ids("inventory_list_products", needs_reorder_only=True) == []
    app("inventory_cancel_order", order_id=order["id"], reason="Found some")
    assert app.ids("inventory_list_products", needs_reorder_only=True) == [CARTON]


@pytest.mark.parametrize(
    ("pairs", "status", "cause"),
    [
        ([], 422, "at least one"),
        ([(PROBE, 10)], 409, "in-house"),
        ([(CARTON, 160)], 409, "packs of 50"),
        ([(CARTON, 100)], 409, "from 150.00, and this comes to 110.00"),
        ([(CARTON, 200), (BOARD, 200)], 409, "different suppliers"),
    ],
)
def test_an_order_keeps_to_the_suppliers_terms(app, pairs, status, cause):
    assert cause in app.refused("inventory_create_order", status, items=items(*pairs))


def test_a_shipped_order_arrives_in_parts(app):
    app.happen("inventory_delay_order", order_id=LATE, expected="2026-03-27")
    app.happen("inventory_ship_order", order_id=LATE)
    assert "shipped" in app.refused("inventory_cancel_order", 409, order_id=LATE, reason="Late")
    assert app("inventory_receive_delivery", order_id=LATE, items=items((BOARD, 200)))["state"] == "part_received"
    assert "has 400" in app.refused("inventory_receive_delivery", 409, order_id=LATE, items=items((BOARD, 401)))
    assert "has 0" in app.refused("inventory_receive_delivery", 409, order_id=LATE, items=items((BOX, 1)))
    app("inventory_receive_delivery", order_id=LATE, items=items((BOARD, 400)))
    assert app.ids("inventory_list_orders", state="received", product_id=BOARD) == [LATE]
    stock = app("inventory_get_product", product_id=BOARD)
    assert (stock["on_hand"], stock["on_order"]) == (645, 0)


def test_only_available_stock_is_reserved(app):
    hold = {"product_id": PROBE, "reference": "SO-1"}
    assert "only 270" in app.refused("inventory_set_reservation", 409, **hold, quantity=271)
    assert "is held" in app.refused("inventory_set_reservation", 409, **hold, quantity=0)
    assert [app("inventory_set_reservation", **hold, quantity=n)["available"] for n in (200, 270, 0)] == [70, 0, 270]
    stock = app.happen("inventory_dispatch", reservation_id="RSV-101")
    assert (stock["on_hand"], stock["reserved"]) == (270, 0)


def test_a_count_needs_a_reason_and_leaves_a_movement(app):
    assert "reason" in app.refused("inventory_update_product", 422, product_id=BOX, on_hand=1100)
    assert app("inventory_update_product", product_id=BOX, on_hand=0, reason="Flood")["needs_reorder"]
    assert not app("inventory_update_product", product_id=BOX, reorder_point=0)["needs_reorder"]
    assert [each["change"] for each in app.items("inventory_list_movements", product_id=BOX)] == [-1180, 1000]


def test_the_catalogue_grows(app):
    supplier = app.happen("inventory_add_supplier", name="Clips", email="hi@clips.example", lead_days=2)
    assert app.items("inventory_list_suppliers")[-1] == supplier
    clip = app.happen("inventory_add_product", name="Clip", unit_cost=0.10, supplier_id=supplier["id"])["id"]
    app.happen("inventory_change_cost", product_id=clip, unit_cost=0.12)
    assert app("inventory_create_order", items=items((clip, 10)))["total"] == 1.20
    app.happen("inventory_move_stock", product_id=clip, change=5, reason="Samples")
    with pytest.raises(InputError, match="only 5"):
        app.happen("inventory_move_stock", product_id=clip, change=-6, reason="Used")
