from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from claw_services._kit import Effect, NotFound, Record, Refused, Table, happening, tool
from claw_services._values import Amount, Count, Model, Money, Time, Title, cents, matches
from claw_services.life._gmail import Gmail
from claw_services.life._purchases import Purchase, Seller

_SHOP, _SENDER = "Basketful", "orders@basketful.example"
_DELIVERY_FEE, _FREE_DELIVERY_FROM = Decimal("3.95"), 40
_RETURN_DAYS = 30
Units = Annotated[int, Field(ge=0, le=1_000_000)]
Days = Annotated[int, Field(ge=1, le=90)]
Percent = Annotated[int, Field(ge=1, le=100)]
State = Literal["placed", "dispatched", "delivered", "cancelled"]


class Product(Record):
    prefix = "ITEM"

    name: Title
    category: Title
    price: Amount
    stock: Units
    delivery_days: Days
    description: str = ""
    is_returnable: bool = True


class CartLine(Record):
    prefix = "ITEM"  # it goes by its product's id

    quantity: Count


class Voucher(Record):
    prefix = "VCH"

    code: Title
    percent_off: Percent
    minimum_spend: Money = Decimal(0)
    last_day: date
    used_by: str | None = None  # an order


class Line(Model):
    product_id: str
    name: str
    price: Amount
    quantity: Count
    returned: Count | None = None


class Cart(Model):
    lines: tuple[Line, ...]
    discount: Money
    delivery_fee: Money
    total: Money
    due: date | None = None


class Order(Purchase):
    prefix = "ORD"

    state: State = "placed"
    time: Time
    lines: tuple[Line, ...]
    discount: Money = Decimal(0)
    delivery_fee: Money = Decimal(0)
    address: Title
    gift_note: str | None = None
    due: date
    delivered: date | None = None


class Shopping(Seller):
    """An online shop, with a cart, vouchers, orders and returns."""

    products: Table[Product]
    cart: Table[CartLine]
    vouchers: Table[Voucher]
    orders: Table[Order]

    @tool(Effect.READ)
    def search_products(self, query: str = "", max_price: Amount | None = None) -> list[Product]:
        """Products by name, category or description, cheapest first, with their stock and days to deliver."""
        found = (
            each
            for each in self.products
            if matches(query, each.name, each.category, each.description) and each.price <= (max_price or each.price)
        )
        return sorted(found, key=lambda each: (each.price, each.id))

    @tool(Effect.READ)
    def list_vouchers(self) -> list[Voucher]:
        """The vouchers that can still be used. Each is good for one order."""
        return [each for each in self.vouchers if not each.used_by and each.last_day >= self.now.date()]

    @tool(Effect.READ)
    def get_cart(self, voucher_code: str = "") -> Cart:
        """The cart, with its cost and delivery date if ordered now. Delivery is free from 40, after any voucher."""
        wanted = [(self.products.get(each.id), each.quantity) for each in self.cart]
        lines = tuple(Line(product_id=each.id, name=each.name, price=each.price, quantity=n) for each, n in wanted)
        value = _value(lines)
        discount = cents(value * self._voucher(voucher_code, value).percent_off / 100 if voucher_code else 0)
        fee = _DELIVERY_FEE if lines and value - discount < _FREE_DELIVERY_FROM else Decimal(0)
        due = self.now.date() + timedelta(days=max(each.delivery_days for each, _ in wanted)) if lines else None
        return Cart(lines=lines, discount=discount, delivery_fee=fee, total=value - discount + fee, due=due)

    @tool(Effect.WRITE)
    def set_cart_quantity(self, product_id: str, quantity: Units) -> Cart:
        """Put this many of a product in the cart; 0 takes it out. The cart reserves no stock."""
        product = self._in_stock(product_id, quantity)
        if quantity:
            self.cart.put(CartLine(id=product.id, quantity=quantity))
        elif self.cart.find(product.id):
            self.cart.delete(product.id)
        return self.get_cart()

    @tool(Effect.IRREVERSIBLE)
    def check_out(
        self, account_id: str, address: Title | None = None, voucher_code: str = "", gift_note: str | None = None
    ) -> Order:
        """Order the whole cart and charge a bank account. It goes in one parcel, by default to the owner's home."""
        if not self.cart:
            raise Refused("the cart is empty; add a product first")
        cart = self.get_cart(voucher_code)
        delivery = {"address": address or self.owner.address, "gift_note": gift_note}
        order = Order.model_validate({"id": self.orders.next_id(), "time": self.now, **delivery, **vars(cart)})
        for line in order.lines:
            product = self._in_stock(line.product_id, line.quantity)
            self.products.put(product.changed(stock=product.stock - line.quantity))
            self.cart.delete(product.id)
        if voucher_code:
            self.vouchers.put(self._voucher(voucher_code, _value(order.lines)).changed(used_by=order.id))
        goods = "".join(f"{each.quantity} x {each.name} at {each.price}\n" for each in order.lines)
        receipt = f"{goods}Total: {order.total} {self.owner.currency}\nDue on {order.due} at {order.address}."
        self.other(Gmail).receive(_SENDER, f"Your receipt for {order.id}", receipt)
        return self.orders.add(self.charged(order, account_id, _SHOP))

    @tool(Effect.READ)
    def list_orders(self, query: str = "", state: State | None = None) -> list[Order]:
        """Orders by id, product or address, newest first."""
        found = (
            each
            for each in self.orders
            if state in (None, each.state)
            and matches(query, each.id, each.address, *(line.name for line in each.lines))
        )
        return sorted(found, key=lambda each: (each.time, each.id), reverse=True)

    @tool(Effect.IRREVERSIBLE)
    def cancel_order(self, order_id: str) -> Order:
        """Cancel an order that is not yet dispatched. The money and any voucher come back."""
        order = self._order(order_id, "placed", "cancelled")
        for line in order.lines:
            self._restock(line.product_id, line.quantity)
        for voucher in (each for each in self.vouchers if each.used_by == order.id):
            self.vouchers.put(voucher.changed(used_by=None))
        return self.orders.put(self.refunded(order, order.total).changed(state="cancelled"))

    @tool(Effect.IRREVERSIBLE)
    def return_item(self, order_id: str, product_id: str, quantity: Count = 1) -> Order:
        """Send goods back within 30 days of delivery. What was paid for them is refunded; the delivery fee is not."""
        order = self._order(order_id, "delivered", "returned")
        if self.now.date() > (last_day := (order.delivered or order.due) + timedelta(days=_RETURN_DAYS)):
            raise Refused(f"the last day to return anything from {order.id} was {last_day}")
        if not (product := self.products.get(product_id)).is_returnable:
            raise Refused(f"{product.name} is not returnable")
        line = next((each for each in order.lines if each.product_id == product.id), None)
        kept = line.quantity - (line.returned or 0) if line else 0
        if line is None or quantity > kept:
            raise Refused(f"{order.id} has {kept} of {product.name} left to return")
        after = line.model_copy(update={"returned": (line.returned or 0) + quantity})
        lines = tuple(after if each is line else each for each in order.lines)
        # From all returns so far, so that rounding cannot add up to more than was paid.
        sent_back = sum(each.price * (each.returned or 0) for each in lines)
        owed = cents(sent_back * (1 - order.discount / _value(lines)))
        self._restock(product.id, quantity)
        return self.orders.put(self.refunded(order, owed - order.refunded).changed(lines=lines))

    @happening
    def add_product(
        self,
        name: Title,
        category: Title,
        price: Amount,
        stock: Units,
        delivery_days: Days,
        description: str = "",
        is_returnable: bool = True,
    ) -> Product:
        """The shop lists a product."""
        product = Product(
            id=self.products.next_id(),
            name=name,
            category=category,
            price=price,
            stock=stock,
            delivery_days=delivery_days,
            description=description,
            is_returnable=is_returnable,
        )
        return self.products.add(product)

    @happening
    def change_product(
        self, product_id: str, price: Amount | None = None, stock: Units | None = None, days: Days | None = None
    ) -> Product:
        """A product's price, stock or days to deliver change."""
        return self.products.put(self.products.get(product_id).edited(price=price, stock=stock, delivery_days=days))

    @happening
    def issue_voucher(
        self, code: Title, percent_off: Percent, last_day: date, minimum_spend: Money = Decimal(0)
    ) -> Voucher:
        """The shop gives the owner a voucher."""
        if any(each.code.upper() == code.upper() for each in self.vouchers):
            raise Refused(f"the code {code} has been issued before")
        id = self.vouchers.next_id()
        voucher = Voucher(id=id, code=code, percent_off=percent_off, minimum_spend=minimum_spend, last_day=last_day)
        return self.vouchers.add(voucher)

    @happening
    def dispatch_order(self, order_id: str, due: date | None = None) -> Order:
        """A parcel leaves the warehouse, perhaps with a new date."""
        return self.orders.put(self._order(order_id, "placed", "dispatched").edited(state="dispatched", due=due))

    @happening
    def deliver_order(self, order_id: str) -> Order:
        """A parcel arrives."""
        order = self._order(order_id, "dispatched", "delivered")
        return self.orders.put(order.changed(state="delivered", delivered=self.now.date()))

    def _in_stock(self, product_id: str, quantity: int) -> Product:
        if (product := self.products.get(product_id)).stock < quantity:
            raise Refused(f"{product.name} ({product.id}) has {product.stock} in stock; lower its quantity")
        return product

    def _restock(self, product_id: str, quantity: int) -> None:
        if product := self.products.find(product_id):
            self.products.put(product.changed(stock=product.stock + quantity))

    def _voucher(self, code: str, spend: Decimal) -> Voucher:
        voucher = next((each for each in self.vouchers if code.strip().upper() in (each.code.upper(), each.id)), None)
        if voucher is None:
            raise NotFound("there is no voucher with that code; see shopping_list_vouchers")
        if voucher.used_by:
            raise Refused(f"{voucher.code} was used for {voucher.used_by}")
        if voucher.last_day < self.now.date():
            raise Refused(f"{voucher.code} expired on {voucher.last_day}")
        if spend < voucher.minimum_spend:
            raise Refused(f"{voucher.code} needs goods worth {voucher.minimum_spend}, and the cart has {spend}")
        return voucher

    def _order(self, order_id: str, state: State, action: str) -> Order:
        if (order := self.orders.get(order_id)).state != state:
            raise Refused(f"{order.id} is {order.state}; only a {state} order can be {action}")
        return order


def _value(lines: tuple[Line, ...]) -> Decimal:
    return sum((each.price * each.quantity for each in lines), Decimal(0))
