from datetime import timedelta
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from claw_services._kit import Effect, Invalid, Record, Refused, Table, happening, tool
from claw_services._values import Amount, Model, Money, Time, Title, matches
from claw_services.life._opening_hours import Hours
from claw_services.life._purchases import Purchase, Seller

_GRACE, _LONGEST_NOTICE = timedelta(minutes=5), timedelta(days=7)
Allergen = Literal["gluten", "milk", "egg", "peanuts", "tree_nuts", "soy", "sesame", "fish", "shellfish", "mustard"]
Diet = Literal["vegetarian", "vegan"]
Charge = Annotated[Money, Field(ge=0)]
Minutes = Annotated[int, Field(ge=10, le=180)]


class Restaurant(Record):
    prefix = "RST"

    name: Title
    cuisine: Title
    hours: Hours
    minimum_order: Charge
    delivery_fee: Charge
    delivery_minutes: Minutes


class Dish(Record):
    prefix = "DISH"

    restaurant_id: str
    name: Title
    price: Amount
    allergens: tuple[Allergen, ...] = ()
    diet: Diet | None = None
    is_sold_out: bool = False


class Portion(Model):
    dish_id: str
    quantity: Annotated[int, Field(ge=1, le=50)] = 1


class Line(Portion):
    name: str
    price: Amount


class Order(Purchase):
    prefix = "MEAL"

    # The clock alone makes a placed order cooking and then delivered, so the table need not say so.
    state: Literal["placed", "cooking", "delivered", "cancelled"] = "placed"
    restaurant_id: str
    lines: tuple[Line, ...]
    delivery_fee: Charge
    address: Title
    note: str | None = None
    time: Time
    cooking_starts: Time
    due: Time


class Food(Seller):
    """Meals delivered from restaurants."""

    restaurants: Table[Restaurant]
    dishes: Table[Dish]
    orders: Table[Order]

    @tool(Effect.READ)
    def list_restaurants(self, query: str = "", open_at: Time | None = None) -> list[Restaurant]:
        """Restaurants by name or cuisine, with their hours, minimum order, delivery fee and delivery time."""
        return [
            each
            for each in self.restaurants
            if matches(query, each.name, each.cuisine) and (open_at is None or each.hours.include(open_at))
        ]

    @tool(Effect.READ)
    def search_dishes(
        self, restaurant_id: str = "", query: str = "", without: tuple[Allergen, ...] = (), diet: Diet | None = None
    ) -> list[Dish]:
        """The menu of one restaurant or of all, with allergens. Vegan dishes count as vegetarian."""
        kitchens = [self.restaurants.get(restaurant_id)] if restaurant_id else self.restaurants
        return [
            each
            for kitchen in kitchens
            for each in self.dishes
            if each.restaurant_id == kitchen.id
            and matches(query, each.name, kitchen.name, kitchen.cuisine)
            and set(without).isdisjoint(each.allergens)
            and (diet is None or each.diet in (diet, "vegan"))
        ]

    @tool(Effect.IRREVERSIBLE)
    def place_order(
        self,
        items: tuple[Portion, ...],
        account_id: str,
        deliver_at: Time | None = None,
        address: Title | None = None,
        note: str | None = None,
    ) -> Order:
        """Order dishes from one restaurant, charged to a bank account; by default to the owner's home, at once.
        deliver_at is up to 7 days ahead, and the restaurant must be open its delivery time before that."""
        restaurant, lines = self._lines(items)
        if (value := sum((each.price * each.quantity for each in lines), Decimal(0))) < restaurant.minimum_order:
            raise Refused(f"{restaurant.name} has a minimum order of {restaurant.minimum_order}, and this is {value}")
        takes = timedelta(minutes=restaurant.delivery_minutes)
        first, last = self.now + takes, self.now + _LONGEST_NOTICE
        if not first <= (due := deliver_at or first) <= last:
            raise Refused(f"{restaurant.name} can deliver from {first:%Y-%m-%d %H:%M} to {last:%Y-%m-%d %H:%M}")
        if not restaurant.hours.include(start := due - takes):
            raise Refused(
                f"{restaurant.name} is closed at {start:%Y-%m-%d %H:%M}, when it would start on this order. "
                f"It is open {restaurant.hours}; choose another deliver_at"
            )
        order = Order(
            id=self.orders.next_id(),
            restaurant_id=restaurant.id,
            lines=lines,
            delivery_fee=restaurant.delivery_fee,
            total=value + restaurant.delivery_fee,
            address=address or self.owner.address,
            note=note,
            time=self.now,
            cooking_starts=max(start, self.now + _GRACE),
            due=due,
        )
        return self.orders.add(self.charged(order, account_id, restaurant.name))

    @tool(Effect.READ)
    def list_orders(self) -> list[Order]:
        """Orders, newest first."""
        orders = (self.get_order(each.id) for each in self.orders)
        return sorted(orders, key=lambda each: (each.time, each.id), reverse=True)

    @tool(Effect.READ)
    def get_order(self, order_id: str) -> Order:
        """One order, with how far it has come and when it is due."""
        if (order := self.orders.get(order_id)).state == "cancelled" or self.now < order.cooking_starts:
            return order
        return order.changed(state="cooking" if self.now < order.due else "delivered")

    @tool(Effect.IRREVERSIBLE)
    def cancel_order(self, order_id: str) -> Order:
        """Cancel an order before cooking starts, for a full refund."""
        if (order := self.get_order(order_id)).state != "placed":
            raise Refused(f"{order.id} is {order.state}; an order can be cancelled only before cooking starts")
        return self.reject_order(order.id)

    @happening
    def add_restaurant(
        self,
        name: Title,
        cuisine: Title,
        hours: Hours,
        minimum_order: Charge,
        delivery_fee: Charge,
        delivery_minutes: Minutes,
    ) -> Restaurant:
        """A restaurant starts to deliver."""
        restaurant = Restaurant(
            id=self.restaurants.next_id(),
            name=name,
            cuisine=cuisine,
            hours=hours,
            minimum_order=minimum_order,
            delivery_fee=delivery_fee,
            delivery_minutes=delivery_minutes,
        )
        return self.restaurants.add(restaurant)

    @happening
    def add_dish(
        self,
        restaurant_id: str,
        name: Title,
        price: Amount,
        allergens: tuple[Allergen, ...] = (),
        diet: Diet | None = None,
    ) -> Dish:
        """A dish goes on a menu."""
        id, kitchen = self.dishes.next_id(), self.restaurants.get(restaurant_id)
        dish = Dish(id=id, restaurant_id=kitchen.id, name=name, price=price, allergens=allergens, diet=diet)
        return self.dishes.add(dish)

    @happening
    def change_dish(self, dish_id: str, price: Amount | None = None, is_sold_out: bool | None = None) -> Dish:
        """A dish sells out, comes back or changes price."""
        return self.dishes.put(self.dishes.get(dish_id).edited(price=price, is_sold_out=is_sold_out))

    @happening
    def delay_order(self, order_id: str, minutes: Annotated[int, Field(ge=1, le=180)]) -> Order:
        """An order will be late."""
        order = self._undelivered(order_id)
        self.orders.put(order.changed(due=order.due + timedelta(minutes=minutes)))
        return self.get_order(order.id)

    @happening
    def reject_order(self, order_id: str) -> Order:
        """The restaurant gives up on an order, and refunds it."""
        order = self._undelivered(order_id)
        return self.orders.put(self.refunded(order, order.total).changed(state="cancelled"))

    def _lines(self, items: tuple[Portion, ...]) -> tuple[Restaurant, tuple[Line, ...]]:
        if not items or len({each.dish_id for each in items}) < len(items):
            raise Invalid("give at least one dish, and each dish once, with its quantity")
        dishes = [self.dishes.get(each.dish_id) for each in items]
        restaurant = self.restaurants.get(dishes[0].restaurant_id)
        for dish in dishes:
            if dish.restaurant_id != restaurant.id:
                raise Refused(f"{dish.name} ({dish.id}) is not from {restaurant.name}; order from one at a time")
            if dish.is_sold_out:
                raise Refused(f"{dish.name} ({dish.id}) is sold out")
        pairs = zip(items, dishes, strict=True)
        return restaurant, tuple(Line(**vars(item), name=dish.name, price=dish.price) for item, dish in pairs)

    def _undelivered(self, order_id: str) -> Order:
        if (state := self.get_order(order_id).state) in ("delivered", "cancelled"):
            raise Refused(f"{order_id} is already {state}")
        return self.orders.get(order_id)
