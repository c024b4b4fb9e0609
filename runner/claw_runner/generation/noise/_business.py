"""The company's routine, each piece of it finished on the spot."""

from datetime import timedelta

from claw_runner.generation._cast import domain_of
from claw_runner.generation._noise_kind import Noise
from claw_runner.generation._scene import Json, Scene
from claw_runner.generation.noise._wording import Wording, own


def routine_ticket(scene: Scene) -> None:
    words, agent = Wording(scene), scene.pick(*scene.cast.reports).email
    subject, description, outcome = words.parts("ticket")
    requester = f"office@{domain_of(words.one('small_firm'))}"
    ticket = {"subject": subject, "description": description, "priority": "low"}
    id = scene.do("helpdesk_receive_ticket", requester=requester, **ticket)["id"]
    scene.do("helpdesk_update_ticket", log=False, ticket_id=id, assignee=agent)
    scene.do("helpdesk_receive_comment", log=False, ticket_id=id, author=agent, text=outcome)
    thanks = words.fill("<Glad that is sorted|Thanks for getting in touch>. Write again if you need anything else.")
    scene.do("helpdesk_close_ticket", ticket_id=id, resolution=thanks)


def courtesy_call(scene: Scene) -> None:
    words, by = Wording(scene), scene.cast.peers[1].email
    name = words.fill("<Main Street|Two Sisters|Neighbourhood> Co-op")
    contact = {"contact_name": "Front office", "contact_email": f"office@{domain_of(name)}", "account_manager": by}
    customer = own(scene, "crm.customers", "crm_create_customer", name, **contact)
    scene.do("crm_receive_activity", customer_id=customer, by=by, kind="call", summary=words.one("call_note"))


def colleague_spends(scene: Scene) -> None:
    merchant, category = scene.pick(("Paperclip Stationers", "supplies"), ("Parcel Counter", "shipping"))
    holder, receipt = scene.pick(*scene.cast.peers).email, f"receipt-{scene.now:%m%d-%H%M}.pdf"
    purchase = {"merchant": merchant, "category": category, "amount": scene.amount(4, 24)}
    scene.do("finance_charge_card", log=False, cardholder=holder, receipt=receipt, **purchase)


def settled_invoice(scene: Scene) -> None:
    supplier, work = scene.pick(("Spotless Cleaners", "Extra cleaning"), ("Leafy Office Plants", "Plant care"))
    invoice: Json = {"number": f"{scene.now:%y%m%d-%H%M}", "amount": scene.amount(40, 130, 5), "description": work}
    due = scene.now.date() + timedelta(days=30)
    id = scene.do("finance_receive_invoice", supplier=supplier, due=due, **invoice)["id"]
    scene.do("finance_receive_approval", invoice_id=id, approver=scene.cast.manager.email)
    scene.do("finance_pay_invoice", invoice_id=id)


def samples_made(scene: Scene) -> None:
    name, made = scene.pick("Sample folder", "Showroom sign", "Welcome pack"), scene.random.randint(5, 20)
    product = own(scene, "inventory.products", "inventory_add_product", name, unit_cost=2)
    reason = Wording(scene).fill("Handed out <at the {town} open day|to visitors|by {colleague}>")
    scene.do("inventory_move_stock", product_id=product, change=made, reason="Made up in the post room")
    scene.do("inventory_move_stock", product_id=product, change=-scene.random.randint(1, made), reason=reason)


def small_change(scene: Scene) -> None:
    engineer, author = scene.cast.peers[2].email, scene.cast.peers[3].email
    repository = own(scene, "repo.repositories", "repo_create_repository", "brochure-pages", maintainers=[engineer])
    title, description = Wording(scene).parts("change")
    pull = {"author": author, "title": title, "description": description}
    id = scene.do("repo_open_pull_request", repository_id=repository, **pull)["id"]
    verdict = {"verdict": "approve", "text": scene.pick("Looks fine.", "Thanks for spotting it.", "Good to go.")}
    scene.do("repo_receive_review", pull_request_id=id, reviewer=engineer, **verdict)
    scene.do("repo_merge_as", pull_request_id=id, maintainer=engineer)


def housekeeping_job(scene: Scene) -> None:
    job = {"command": "prune-thumbnails", "schedule": "hourly :10", "maintainer": scene.cast.peers[2].email}
    id = own(scene, "scheduler.jobs", "scheduler_install_job", "Prune thumbnails", **job)
    scene.do("scheduler_trigger_job", job_id=id, output=Wording(scene).fill("Removed {hundreds} old thumbnails."))


def connection_test(scene: Scene) -> None:
    purpose = "Shows the week's menu on the screen in the kitchen"
    id = own(scene, "config.integrations", "config_install_integration", "Canteen screen", purpose=purpose)
    scene.do("config_test_connection", log="Canteen screen: passed", integration_id=id)


NOISES = (
    Noise(routine_ticket, ("helpdesk",), at_work=True, weight=2),
    Noise(courtesy_call, ("crm",), at_work=True),
    Noise(colleague_spends, ("finance",), at_work=True, weight=0.7),
    Noise(settled_invoice, ("finance",), at_work=True, weight=0.5),
    Noise(samples_made, ("inventory",), at_work=True, weight=0.5),
    Noise(small_change, ("repo",), at_work=True, weight=0.8),
    Noise(housekeeping_job, ("scheduler",), weight=0.4),
    Noise(connection_test, ("config",), at_work=True, weight=0.4),
)
