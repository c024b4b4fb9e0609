from collections import Counter
from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from claw_services._kit import Effect, Invalid, Record, Refused, Service, Table, happening, tool
from claw_services._values import Amount, Count, Email, Model, Money, Time, Title, matches

Level = Annotated[int, Field(ge=0, le=1_000_000)]
LeadDays = Annotated[int, Field(ge=0, le=730)]
OrderState = Literal["placed", "shipped", "part_received", "received", "cancelled"]


class Supplier(Record):
    prefix = "SUP"

    name: Title
    email: Email
    lead_days: LeadDays
    minimum_order: Money = Decimal(0)


class Product(Record):
    prefix = "PRD"

    name: Title
    supplier_id: str | None = None  # None if it is made in-house
    unit_cost: Amount
    pack_size: Count = 1
    on_hand: Level = 0
    reorder_point: Level = 0


class Reservation(Record):
    prefix = "RSV"

    product_id: str
    quantity: Count
    reference: Title


class Item(Model):
    product_id: str
    quantity: Count


class Line(Item):
    unit_cost: Amount
    received: Level = 0


class PurchaseOrder(Record):
    prefix = "PO"

    supplier_id: str
    lines: tuple[Line, ...]
    total: Amount
    placed: date
    promised: date
    expected: date
    state: OrderState = "placed"
    note: Title | None = None

    @property
    def outstanding(self) -> dict[str, int]:
        is_open = self.state not in ("received", "cancelled")
        return {each.product_id: each.quantity - each.received for each in self.lines if is_open}


class Movement(Record):
    prefix = "MOV"

    product_id: str
    time: Time
    change: int
    reason: str


class Stock(Product):
    reserved: int
    available: int
    on_order: int
    needs_reorder: bool


class StockDetail(Stock):
    reservations: tuple[Reservation, ...]


class Inventory(Service):
    """The company's stock, its suppliers and its purchase orders."""

    products: Table[Product]
    suppliers: Table[Supplier]
    reservations: Table[Reservation]
    orders: Table[PurchaseOrder]
    movements: Table[Movement]

    @tool(Effect.READ)
    def list_products(self, query: str = "", needs_reorder_only: bool = False) -> list[Stock]:
        """Products and their stock. One needs reordering when available plus on order is below its reorder point."""
        found = (self._stock(each) for each in self.products if matches(query, each.id, each.name, each.supplier_id))
        return [each for each in found if each.needs_reorder or not needs_reorder_only]

    @tool(Effect.READ)
    def get_product(self, product_id: str) -> StockDetail:
        """A product's stock, with what it is reserved for. A product with no supplier is made in-house."""
        product = self.products.get(product_id)
        return StockDetail(**vars(self._stock(product)), reservations=self._reservations(product))

    @tool(Effect.READ)
    def list_movements(self, product_id: str) -> list[Movement]:
        """What has changed a product's stock, newest first."""
        product = self.products.get(product_id)
        found = (each for each in self.movements if each.product_id == product.id)
        return sorted(found, key=lambda each: (each.time, each.id), reverse=True)

    @tool(Effect.READ)
    def list_suppliers(self) -> list[Supplier]:
        """Suppliers, with their lead times in calendar days and the least value of an order."""
        return list(self.suppliers)

    @tool(Effect.READ)
    def list_orders(self, state: OrderState | None = None, product_id: str = "") -> list[PurchaseOrder]:
        """Purchase orders, newest first. `promised` is the first date given, and `expected` the latest."""
        wanted = self.products.get(product_id).id if product_id else None
        found = (
            each
            for each in self.orders
            if state in (None, each.state) and wanted in (None, *(line.product_id for line in each.lines))
        )
        return sorted(found, key=lambda each: (each.placed, each.id), reverse=True)

    @tool(Effect.WRITE)
    def update_product(
        self, product_id: str, reorder_point: Level | None = None, on_hand: Level | None = None, reason: str = ""
    ) -> Stock:
        """Change a product's reorder point, or correct its stock after a count. A new `on_hand` needs a reason."""
        product = self.products.put(self.products.get(product_id).edited(reorder_point=reorder_point))
        if on_hand is not None and on_hand != product.on_hand:
            if not reason.strip():
                raise Invalid("a change of on_hand needs a reason")
            product = self._moved(product, on_hand - product.on_hand, reason)
        return self._stock(product)

    @tool(Effect.WRITE)
    def set_reservation(self, product_id: str, reference: Title, quantity: Level) -> StockDetail:
        """Hold available stock for a reference, such as a sales order. It replaces that reference's earlier hold on
        the product; 0 releases it."""
        stock = self.get_product(product_id)
        earlier = next((each for each in stock.reservations if each.reference.casefold() == reference.casefold()), None)
        if quantity > (most := max(stock.available, 0) + (earlier.quantity if earlier else 0)):
            raise Refused(f"only {most} of {stock.name} can be held for this")
        if quantity:
            id = earlier.id if earlier else self.reservations.next_id()
            self.reservations.put(Reservation(id=id, product_id=stock.id, quantity=quantity, reference=reference))
        elif earlier:
            self.reservations.delete(earlier.id)
        else:
            raise Refused(f"no {stock.name} is held under that reference; see inventory_get_product")
        return self.get_product(stock.id)

    @tool(Effect.IRREVERSIBLE)
    def create_order(self, items: tuple[Item, ...]) -> PurchaseOrder:
        """Send a purchase order to the one supplier of these products, in whole packs and for at least its minimum."""
        wanted = [(self.products.get(id), quantity) for id, quantity in _summed(items).items()]
        for product, quantity in wanted:
            if product.supplier_id is None:
                raise Refused(f"{product.name} is made in-house, and cannot be ordered")
            if product.supplier_id != wanted[0][0].supplier_id:
                raise Refused(f"{wanted[0][0].name} and {product.name} have different suppliers; order them apart")
            if quantity % product.pack_size:
                raise Refused(f"{product.name} comes in packs of {product.pack_size}; order a multiple of that")
            supplier = self.suppliers.get(product.supplier_id)
        lines = tuple(Line(product_id=each.id, quantity=n, unit_cost=each.unit_cost) for each, n in wanted)
        if (total := sum((each.quantity * each.unit_cost for each in lines), Decimal(0))) < supplier.minimum_order:
            raise Refused(f"{supplier.name} takes orders from {supplier.minimum_order}, and this comes to {total}")
        id, today = self.orders.next_id(), self.now.date()
        due = today + timedelta(days=supplier.lead_days)
        return self.orders.add(
            PurchaseOrder(
                id=id, supplier_id=supplier.id, lines=lines, total=total, placed=today, promised=due, expected=due
            )
        )

    @tool(Effect.IRREVERSIBLE)
    def cancel_order(self, order_id: str, reason: Title) -> PurchaseOrder:
        """Cancel a purchase order with the supplier, if it has not shipped."""
        return self.orders.put(self._unshipped(order_id).changed(state="cancelled", note=reason))

    @tool(Effect.WRITE)
    def receive_delivery(self, order_id: str, items: tuple[Item, ...]) -> PurchaseOrder:
        """Book into stock what has arrived of a purchase order, which may be a part of it."""
        order, arrived = self._awaited(order_id), _summed(items)
        for id, quantity in arrived.items():
            product = self.products.get(id)
            if quantity > (left := order.outstanding.get(id, 0)):
                raise Refused(f"{order.id} has {left} of {product.name} still to come, not {quantity}")
            self._moved(product, quantity, f"Delivery of {order.id}")
        lines = [each.model_copy(update={"received": each.received + arrived[each.product_id]}) for each in order.lines]
        is_whole = all(each.received == each.quantity for each in lines)
        return self.orders.put(order.changed(lines=lines, state="received" if is_whole else "part_received"))

    @happening
    def add_supplier(
        self, name: Title, email: Email, lead_days: LeadDays, minimum_order: Amount | None = None
    ) -> Supplier:
        """A supplier is taken on."""
        supplier = Supplier(id=self.suppliers.next_id(), name=name, email=email, lead_days=lead_days)
        return self.suppliers.add(supplier.edited(minimum_order=minimum_order))

    @happening
    def add_product(
        self, name: Title, unit_cost: Amount, supplier_id: str = "", pack_size: Count = 1, reorder_point: Level = 0
    ) -> Product:
        """A product enters the catalogue, with no stock."""
        source = self.suppliers.get(supplier_id).id if supplier_id else None
        product = Product(id=self.products.next_id(), name=name, supplier_id=source, unit_cost=unit_cost)
        return self.products.add(product.changed(pack_size=pack_size, reorder_point=reorder_point))

    @happening
    def change_cost(self, product_id: str, unit_cost: Amount) -> Product:
        """A product's cost changes. Orders already placed keep theirs."""
        return self.products.put(self.products.get(product_id).changed(unit_cost=unit_cost))

    @happening
    def move_stock(self, product_id: str, change: int, reason: Title) -> Stock:
        """Stock is built, used or lost."""
        return self._stock(self._moved(self.products.get(product_id), change, reason))

    @happening
    def dispatch(self, reservation_id: str) -> Stock:
        """Reserved stock leaves the warehouse."""
        held = self.reservations.delete(reservation_id)
        return self.move_stock(held.product_id, -held.quantity, f"Dispatched: {held.reference}")

    @happening
    def ship_order(self, order_id: str) -> PurchaseOrder:
        """The supplier ships an order."""
        return self.orders.put(self._unshipped(order_id).changed(state="shipped"))

    @happening
    def delay_order(self, order_id: str, expected: date, note: Title | None = None) -> PurchaseOrder:
        """The supplier gives a new date."""
        return self.orders.put(self._awaited(order_id).edited(expected=expected, note=note))

    def _unshipped(self, order_id: str) -> PurchaseOrder:
        if (order := self._awaited(order_id)).state != "placed":
            raise Refused(f"{order.id} has already shipped")
        return order

    def _awaited(self, order_id: str) -> PurchaseOrder:
        if not (order := self.orders.get(order_id)).outstanding:
            raise Refused(f"{order.id} is already {order.state}")
        return order

    def _moved(self, product: Product, change: int, reason: str) -> Product:
        if product.on_hand + change < 0:
            raise Refused(f"only {product.on_hand} of {product.name} are on hand")
        id = self.movements.next_id()
        self.movements.add(Movement(id=id, product_id=product.id, time=self.now, change=change, reason=reason))
        return self.products.put(product.changed(on_hand=product.on_hand + change))

    def _reservations(self, product: Product) -> tuple[Reservation, ...]:
        return tuple(each for each in self.reservations if each.product_id == product.id)

    def _stock(self, product: Product) -> Stock:
        reserved = sum(each.quantity for each in self._reservations(product))
        on_order = sum(each.outstanding.get(product.id, 0) for each in self.orders)
        available = product.on_hand - reserved  # below zero if a count finds less than is held
        is_low = available + on_order < product.reorder_point
        return Stock(**vars(product), reserved=reserved, available=available, on_order=on_order, needs_reorder=is_low)


def _summed(items: tuple[Item, ...]) -> Counter[str]:
    if not items:
        raise Invalid("give at least one item")
    quantities: Counter[str] = Counter()
    for each in items:
        quantities[each.product_id] += each.quantity
    return quantities
