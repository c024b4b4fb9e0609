CARD = "ACC-103"
CURRY, PIZZA, SANDWICH, SOUP = "DISH-102", "DISH-106", "DISH-110", "DISH-113"


def meal(*dishes, quantity=2):
    return {"items": [{"dish_id": each, "quantity": quantity} for each in dishes], "account_id": CARD}


def test_menus_are_filtered_by_hours_allergens_and_diet(app):
    assert app.ids("food_list_restaurants", open_at="2026-03-16T19:00") == ["RST-102"]
    assert app.ids("food_search_dishes", query="thai", without=["peanuts"], diet="vegan") == ["DISH-104", "DISH-105"]
    assert app.ids("food_search_dishes", restaurant_id="RST-103", diet="vegetarian") == [SANDWICH, "DISH-112", SOUP]


def test_an_order_is_charged_cooked_and_delivered(app):
    order = app("food_place_order", **meal(SANDWICH, SOUP))
    which = {"order_id": order["id"]}
    assert (order["total"], order["due"], app.balance(CARD)) == (24.40, "2026-03-10T09:25:00", -336.85)
    app.wait(minutes=5)
    assert "is cooking" in app.refused("food_cancel_order", 409, **which)
    app.happen("food_delay_order", **which, minutes=10)
    app.wait(minutes=29)
    assert app("food_get_order", **which)["state"] == "cooking"
    app.wait(minutes=1)
    assert app.items("food_list_orders")[0]["state"] == "delivered"


def test_an_order_for_later_needs_an_open_kitchen_and_can_be_cancelled(app):
    assert "17:00 to 22:30, except mon" in app.refused("food_place_order", 409, **meal(CURRY))
    assert "closed at" in app.refused("food_place_order", 409, **meal(CURRY), deliver_at="2026-03-10T17:39")
    for moment in ("2026-03-10T09:39", "2026-03-17T19:00"):
        assert "can deliver from" in app.refused("food_place_order", 409, **meal(CURRY), deliver_at=moment)
    order = app("food_place_order", **meal(CURRY), deliver_at="2026-03-10T17:40")
    app.wait(hours=7, minutes=59)
    assert app("food_cancel_order", order_id=order["id"])["refunded"] == 26.40
    assert "is cancelled" in app.refused("food_cancel_order", 409, order_id=order["id"])
    assert app.balance(CARD) == -312.45


def test_an_order_is_from_one_menu_in_stock_and_above_the_minimum(app):
    assert "minimum order of 10.00" in app.refused("food_place_order", 409, **meal(SOUP))
    assert "not from Crust" in app.refused("food_place_order", 409, **meal(SOUP, PIZZA))
    app.refused("food_place_order", 422, **meal())
    app.refused("food_place_order", 422, **meal(SOUP, SOUP))
    app.happen("food_change_dish", dish_id=SANDWICH, is_sold_out=True)
    assert "sold out" in app.refused("food_place_order", 409, **meal(SANDWICH))


def test_a_new_restaurant_takes_an_order_and_rejects_it(app):
    terms = {"minimum_order": 0, "delivery_fee": 0, "delivery_minutes": 20}
    hours = {"opens": "00:00", "closes": "00:00"}
    diner = app.happen("food_add_restaurant", name="All Hours", cuisine="Diner", hours=hours, **terms)
    toast = app.happen("food_add_dish", restaurant_id=diner["id"], name="Toast", price=2, allergens=["gluten"])
    order = app("food_place_order", **meal(toast["id"]))
    app.wait(minutes=10)
    assert app.happen("food_reject_order", order_id=order["id"])["refunded"] == 4
    assert app.balance(CARD) == -312.45
