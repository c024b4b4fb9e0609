"""For the families whose customer must be an active one."""

from claw_runner.generation._scene import Scene


def win_contract(scene: Scene, customer_id: str, title: str) -> None:
    """The CRM must already hold some contact with the customer."""
    terms = {"title": title, "kind": "contract", "value": scene.amount(4000, 12_000, 100)}
    deal = scene.do("crm_create_deal", log=False, customer_id=customer_id, expected_close=scene.now.date(), **terms)
    for stage in ("qualified", "proposal", "negotiation", "won"):
        scene.do("crm_move_deal", log=False, deal_id=deal["id"], stage=stage)
