from claw_services._values import Email, Model, Phone, Title


class Owner(Model):
    """The person whose accounts these are, and for whom the agent works."""

    name: Title
    email: Email
    work_email: Email
    student_email: Email | None = None
    phone: Phone
    address: Title
    city: Title
    role: Title
    company: Title
    currency: Title = "USD"
