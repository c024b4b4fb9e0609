from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from claw_services._kit import Effect, Record, Refused, Service, Table, happening, tool
from claw_services._values import Amount, Model, Text, Time, Title, matches

Workplace = Literal["on_site", "hybrid", "remote"]
Skills = Annotated[tuple[Title, ...], Field(max_length=50)]
_NEXT_STATES = {"submitted": ("interview", "rejected"), "interview": ("offered", "rejected")}


class Profile(Record):
    prefix = "PRO"

    headline: Title
    about: str = ""
    skills: Skills = ()
    is_open_to_work: bool = False


class Company(Record):
    prefix = "CMP"

    name: Title
    industry: Title
    is_followed: bool = False


class Job(Record):
    prefix = "JOB"

    company_id: str
    title: Title
    location: Title
    workplace: Workplace
    salary: Amount | None = None  # a year
    required_skills: Skills = ()
    description: Text
    deadline: date
    is_filled: bool = False
    is_saved: bool = False


class Application(Record):
    prefix = "APP"

    job_id: str
    time: Time
    note: str = ""
    state: Literal["submitted", "interview", "offered", "rejected", "withdrawn"] = "submitted"


class Listing(Model):
    id: str
    company: str
    title: str
    location: str
    workplace: Workplace
    salary: Amount | None
    deadline: date
    is_open: bool
    is_saved: bool
    missing_skills: tuple[str, ...]  # required, and not on the owner's profile


class Linkedin(Service):
    """The owner's professional profile, and jobs to apply for."""

    profiles: Table[Profile]  # the owner's alone
    companies: Table[Company]
    jobs: Table[Job]
    applications: Table[Application]

    @tool(Effect.READ)
    def get_profile(self) -> Profile:
        """The owner's profile."""
        return next(iter(self.profiles), None) or Profile(id=self.profiles.next_id(), headline=self.owner.name)

    @tool(Effect.READ)
    def search_jobs(
        self, query: str = "", workplace: Workplace | None = None, saved_only: bool = False
    ) -> list[Listing]:
        """Browse or search open jobs, the nearest deadline first. Closed ones show only among the saved."""
        found = (
            each
            for each in self.jobs
            if (each.is_saved if saved_only else self._is_open(each))
            and workplace in (None, each.workplace)
            and matches(query, each.title, self._employer(each), each.location, each.description, *each.required_skills)
        )
        return [self._listing(each) for each in sorted(found, key=lambda each: (each.deadline, each.id))]

    @tool(Effect.READ)
    def get_job(self, job_id: str) -> Job:
        """A whole job advert. The salary is for a year."""
        return self.jobs.get(job_id)

    @tool(Effect.READ)
    def list_companies(self, query: str = "", followed_only: bool = False) -> list[Company]:
        """Companies by name or industry."""
        found = (each for each in self.companies if matches(query, each.name, each.industry))
        return [each for each in found if each.is_followed or not followed_only]

    @tool(Effect.READ)
    def list_applications(self) -> list[Application]:
        """The owner's applications, newest first."""
        return sorted(self.applications, key=lambda each: (each.time, each.id), reverse=True)

    @tool(Effect.WRITE)
    def update_profile(
        self,
        headline: Title | None = None,
        about: str | None = None,
        skills: Skills | None = None,
        is_open_to_work: bool | None = None,
    ) -> Profile:
        """Change the given fields of the owner's public profile. `skills` replaces the list."""
        unique = None if skills is None else tuple({each.casefold(): each for each in skills}.values())
        profile = self.get_profile()
        return self.profiles.put(
            profile.edited(headline=headline, about=about, skills=unique, is_open_to_work=is_open_to_work)
        )

    @tool(Effect.WRITE)
    def save_job(self, job_id: str, saved: bool = True) -> Listing:
        """Save a job for later, or unsave it."""
        return self._listing(self.jobs.put(self.jobs.get(job_id).changed(is_saved=saved)))

    @tool(Effect.WRITE)
    def follow_company(self, company_id: str, followed: bool = True) -> Company:
        """Follow a company, or unfollow it."""
        return self.companies.put(self.companies.get(company_id).changed(is_followed=followed))

    @tool(Effect.IRREVERSIBLE)
    def apply_for_job(self, job_id: str, note: str = "") -> Application:
        """Apply for a job, once, by the end of its deadline day. The profile must list every required skill."""
        if not self._is_open(job := self.jobs.get(job_id)):
            raise Refused(f"{job.id} has been filled" if job.is_filled else f"{job.id} closed on {job.deadline}")
        if earlier := next((each for each in self.applications if each.job_id == job.id), None):
            raise Refused(f"a job takes one application, and {earlier.id} ({earlier.state}) was for {job.id}")
        if missing := self._listing(job).missing_skills:
            raise Refused(f"{job.id} requires skills that the owner's profile lacks: {', '.join(missing)}")
        id = self.applications.next_id()
        return self.applications.add(Application(id=id, job_id=job.id, time=self.now, note=note))

    @tool(Effect.IRREVERSIBLE)
    def withdraw_application(self, application_id: str) -> Application:
        """Withdraw an application. The owner cannot apply for that job again."""
        if (application := self.applications.get(application_id)).state in ("rejected", "withdrawn"):
            raise Refused(f"{application.id} is already {application.state}")
        return self.applications.put(application.changed(state="withdrawn"))

    @happening
    def register_company(self, name: Title, industry: Title) -> Company:
        """A company opens a page."""
        if known := next((each for each in self.companies if each.name.casefold() == name.casefold()), None):
            raise Refused(f"{known.name} already has a page ({known.id})")
        return self.companies.add(Company(id=self.companies.next_id(), name=name, industry=industry))

    @happening
    def post_job(
        self,
        company_id: str,
        title: Title,
        location: Title,
        description: Text,
        deadline: date,
        workplace: Workplace = "on_site",
        salary: Amount | None = None,
        required_skills: Skills = (),
    ) -> Job:
        """A company advertises a job."""
        if deadline < self.now.date():
            raise Refused(f"the deadline is past; today is {self.now.date()}")
        job = Job(
            id=self.jobs.next_id(),
            company_id=self.companies.get(company_id).id,
            title=title,
            location=location,
            workplace=workplace,
            salary=salary,
            required_skills=required_skills,
            description=description,
            deadline=deadline,
        )
        return self.jobs.add(job)

    @happening
    def fill_job(self, job_id: str) -> Job:
        """A company stops taking applications."""
        return self.jobs.put(self.jobs.get(job_id).changed(is_filled=True))

    @happening
    def decide_application(
        self, application_id: str, state: Literal["interview", "offered", "rejected"]
    ) -> Application:
        """A company moves an application on. An offer follows an interview."""
        application = self.applications.get(application_id)
        if state not in _NEXT_STATES.get(application.state, ()):
            raise Refused(f"{application.id} cannot go from {application.state} to {state}")
        return self.applications.put(application.changed(state=state))

    def _is_open(self, job: Job) -> bool:
        return not job.is_filled and job.deadline >= self.now.date()

    def _employer(self, job: Job) -> str:
        return self.companies.get(job.company_id).name

    def _listing(self, job: Job) -> Listing:
        held = {each.casefold() for each in self.get_profile().skills}
        missing = tuple(each for each in job.required_skills if each.casefold() not in held)
        shared = job.model_dump(include=set(Listing.model_fields))
        return Listing(**shared, company=self._employer(job), is_open=self._is_open(job), missing_skills=missing)
