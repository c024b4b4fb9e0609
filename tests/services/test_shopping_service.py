CARD, SAVINGS = "ACC-103", "ACC-102"
SECATEURS, KNEELER, ROSE, BIRD_BATH, SOCKS = "ITEM-101", "ITEM-102", "ITEM-103", "ITEM-105", "ITEM-106"


def order(app, quantities, **arguments):
    for product_id, quantity in quantities.items():
        app("shopping_set_cart_quantity", product_id=product_id, quantity=quantity)
    return app("shopping_check_out", account_id=CARD, **arguments)


def stock(app, product_id):
    return app.record("shopping.products", product_id)["stock"]


def test_products_are_found_cheapest_first(app):
    new = app.happen("shopping_add_product", name="Twine", category="garden", price=3, stock=5, delivery_days=1)
    assert app.ids("shopping_search_products", query="garden", max_price=30) == [new["id"], SECATEURS, ROSE]


def test_a_cart_is_priced_and_comes_with_its_slowest_product(app):
    cart = app("shopping_set_cart_quantity", product_id=SECATEURS, quantity=1)
    assert (cart["total"], cart["delivery_fee"], cart["due"]) == (28.45, 3.95, "2026-03-12")
    assert "worth 50.00" in app.refused("shopping_get_cart", 409, voucher_code="SPRING10")
    app("shopping_set_cart_quantity", product_id=KNEELER, quantity=1)
    cart = app("shopping_get_cart", voucher_code="spring10")
    assert (cart["total"], cart["delivery_fee"], cart["due"]) == (54.45, 0, "2026-03-13")
    assert app("shopping_set_cart_quantity", product_id=SECATEURS, quantity=0)["total"] == 39.95


def test_checking_out_takes_stock_and_money_and_mails_a_receipt(app):
    placed = order(app, {KNEELER: 2}, address="27 Orchard Close, Ludlow")
    assert (stock(app, KNEELER), app.balance(CARD)) == (4, -384.45)
    assert app.items("shopping_list_orders", query="ludlow", state="placed") == [placed]
    assert app.items("gmail_list_messages")[0]["subject"] == "Your receipt for ORD-103"
    assert "empty" in app.refused("shopping_check_out", 409, account_id=CARD)


def test_a_refused_checkout_keeps_the_cart_and_the_stock(app):
    assert "0 in stock" in app.refused("shopping_set_cart_quantity", 409, product_id=BIRD_BATH, quantity=1)
    app("shopping_set_cart_quantity", product_id=KNEELER, quantity=2)
    assert "no card" in app.refused("shopping_check_out", 409, account_id=SAVINGS)
    assert (stock(app, KNEELER), app("shopping_get_cart")["total"]) == (6, 72)
    app.happen("shopping_change_product", product_id=KNEELER, stock=1)
    assert "1 in stock" in app.refused("shopping_check_out", 409, account_id=CARD)


def test_a_voucher_is_used_once_and_comes_back_on_cancelling(app):
    assert "expired" in app.refused("shopping_get_cart", 409, voucher_code="NEWYEAR15")
    app.refused("shopping_get_cart", 404, voucher_code="FREE")
    placed = order(app, {KNEELER: 2}, voucher_code="SPRING10")
    assert "used for ORD-103" in app.refused("shopping_get_cart", 409, voucher_code="SPRING10")
    assert app("shopping_cancel_order", order_id=placed["id"])["refunded"] == 64.80
    assert (stock(app, KNEELER), app.balance(CARD), app.ids("shopping_list_vouchers")) == (6, -312.45, ["VCH-101"])


def test_a_dispatched_order_is_returned_at_the_price_paid(app):
    app.happen("shopping_issue_voucher", code="THIRD", percent_off=33, last_day="2026-03-10")
    placed = {"order_id": order(app, {SECATEURS: 2}, voucher_code="THIRD")["id"]}
    app.happen("shopping_dispatch_order", **placed)
    assert "is dispatched" in app.refused("shopping_cancel_order", 409, **placed)
    assert "is dispatched" in app.refused("shopping_return_item", 409, **placed, product_id=SECATEURS)
    app.happen("shopping_deliver_order", **placed)
    assert [app("shopping_return_item", **placed, product_id=SECATEURS)["refunded"] for _ in "ab"] == [16.42, 32.83]
    assert (app.balance(CARD), stock(app, SECATEURS)) == (-316.40, 14)
    assert "0 of Bypass" in app.refused("shopping_return_item", 409, **placed, product_id=SECATEURS)


def test_returns_are_of_returnable_goods_within_30_days(app):
    assert "not returnable" in app.refused("shopping_return_item", 409, order_id="ORD-102", product_id=ROSE)
    app.wait(days=29)
    assert app("shopping_return_item", order_id="ORD-102", product_id=SOCKS)["refunded"] == 12
    app.wait(days=1)
    assert "2026-04-08" in app.refused("shopping_return_item", 409, order_id="ORD-102", product_id=SOCKS)
