from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from claw_services._kit import Effect, Forbidden, Invalid, NotFound, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Model, Text, Time, Title, matches

State = Literal["open", "merged", "closed"]
Verdict = Literal["approve", "request_changes", "comment"]
Environment = Literal["staging", "production"]
Approvals = Annotated[int, Field(ge=0, le=10)]


class Repository(Record):
    prefix = "REPO"

    name: Title
    maintainers: tuple[Email, ...]
    required_approvals: Approvals = 1
    required_checks: tuple[Title, ...] = ()
    freeze: Title | None = None  # why nothing may go to production


class Review(Model):
    time: Time
    reviewer: Email
    verdict: Verdict
    text: str = ""
    revision: int = 1


class Check(Model):
    state: Literal["passed", "failed"]
    output: str = ""
    attempts: int = 1


class PullRequest(Record):
    prefix = "PR"

    repository_id: str
    title: Title
    description: str = ""
    author: Email
    opened: Time
    state: State = "open"
    revision: int = 1
    reviews: tuple[Review, ...] = ()
    checks: Mapping[str, Check] = {}
    flaky_checks: tuple[str, ...] = ()  # these pass when rerun, which the agent learns only by trying
    merged: Time | None = None


class Deployment(Record):
    prefix = "DEP"

    repository_id: str
    pull_request_id: str
    environment: Environment
    time: Time
    by: Email
    state: Literal["live", "superseded", "rolled_back"] = "live"
    rolled_back_because: str | None = None


class PullSummary(Model):
    id: str
    repository_id: str
    title: str
    author: str
    opened: Time
    state: State
    merged: Time | None = None
    blockers: tuple[str, ...]


class PullDetail(PullSummary):
    description: str
    revision: int
    reviews: tuple[Review, ...]
    checks: Mapping[str, Check]


class Repo(Service):
    """The company's code: pull requests with their reviews and CI checks, and deployments."""

    repositories: Table[Repository]
    pull_requests: Table[PullRequest]
    deployments: Table[Deployment]

    @tool(Effect.READ)
    def list_repositories(self) -> list[Repository]:
        """Repositories with their merge rules and any production freeze. Only maintainers merge and deploy."""
        return list(self.repositories)

    @tool(Effect.READ)
    def list_pull_requests(
        self, repository_id: str = "", state: State | None = None, query: str = ""
    ) -> list[PullSummary]:
        """Pull requests, newest first, each with what blocks its merge."""
        wanted = self.repositories.get(repository_id).id if repository_id else None
        found = (
            each
            for each in self.pull_requests
            if wanted in (None, each.repository_id)
            and state in (None, each.state)
            and matches(query, each.title, each.description, each.author)
        )
        return [self._summary(each) for each in sorted(found, key=lambda each: (each.opened, each.id), reverse=True)]

    @tool(Effect.READ)
    def get_pull_request(self, pull_request_id: str) -> PullDetail:
        """A pull request with its reviews and the output of its checks."""
        pull = self.pull_requests.get(pull_request_id)
        shown = {name: value for name, value in vars(pull).items() if name in PullDetail.model_fields}
        return PullDetail(**shown, blockers=self._blockers(pull))

    @tool(Effect.IRREVERSIBLE)
    def submit_review(self, pull_request_id: str, verdict: Verdict, text: str = "") -> PullSummary:
        """Approve, ask for changes to, or comment on an open pull request. Its author can only comment, and an
        approval lapses when new commits are pushed."""
        return self.receive_review(pull_request_id, self.owner.work_email, verdict, text)

    @tool(Effect.WRITE)
    def rerun_check(self, pull_request_id: str, name: Title) -> Check:
        """Run a failed CI check again, and get its result. A real failure fails again."""
        pull = self._open(pull_request_id)
        if (check := pull.checks.get(name)) is None:
            raise NotFound(f"{pull.id} has no such check; it has: {', '.join(pull.checks) or 'none yet'}")
        if check.state == "passed":
            raise Refused(f"{name} has already passed")
        result = Check(state="passed") if name in pull.flaky_checks else check
        result = result.model_copy(update={"attempts": check.attempts + 1})
        self.pull_requests.put(pull.changed(checks={**pull.checks, name: result}))
        return result

    @tool(Effect.IRREVERSIBLE)
    def merge_pull_request(self, pull_request_id: str) -> PullSummary:
        """Merge a pull request that has its approvals, no request for changes, and its required checks passed."""
        return self.merge_as(pull_request_id, self.owner.work_email)

    @tool(Effect.IRREVERSIBLE)
    def close_pull_request(self, pull_request_id: str, reason: Text) -> PullSummary:
        """Close a pull request for good without merging it, as its author or a maintainer. The reason is posted."""
        if (pull := self._open(pull_request_id)).author != self.owner.work_email:
            self._maintained(pull.repository_id, self.owner.work_email)
        self.submit_review(pull.id, "comment", reason)
        return self._saved(self.pull_requests.get(pull.id).changed(state="closed"))

    @tool(Effect.READ)
    def list_deployments(self, repository_id: str = "", environment: Environment | None = None) -> list[Deployment]:
        """Deployments, newest first."""
        wanted = self.repositories.get(repository_id).id if repository_id else None
        found = (
            each
            for each in self.deployments
            if wanted in (None, each.repository_id) and environment in (None, each.environment)
        )
        return sorted(found, key=lambda each: each.time)[::-1]

    @tool(Effect.IRREVERSIBLE)
    def deploy(self, pull_request_id: str, environment: Environment) -> Deployment:
        """Deploy a repository as it stood when this pull request was merged. Production takes only what is live on
        staging, and nothing during a freeze."""
        return self.deploy_as(pull_request_id, environment, self.owner.work_email)

    @tool(Effect.IRREVERSIBLE)
    def roll_back(self, deployment_id: str, reason: Text) -> Deployment:
        """Undo a live deployment, even during a freeze. Returns the one before it, which is live again."""
        deployment = self.deployments.get(deployment_id)
        self._maintained(deployment.repository_id, self.owner.work_email)
        if deployment.state != "live":
            raise Refused(f"{deployment.id} is {deployment.state}; only a live deployment can be rolled back")
        history = self.list_deployments(deployment.repository_id, deployment.environment)
        if (earlier := next((each for each in history if each.state == "superseded"), None)) is None:
            raise Refused(f"there is no earlier deployment to {deployment.environment} to go back to")
        self.deployments.put(deployment.changed(state="rolled_back", rolled_back_because=reason))
        return self.deployments.put(earlier.changed(state="live"))

    @happening
    def create_repository(
        self,
        name: Title,
        maintainers: tuple[Email, ...],
        required_approvals: Approvals = 1,
        required_checks: tuple[Title, ...] = (),
    ) -> Repository:
        """Someone sets up a repository."""
        new = Repository(id=self.repositories.next_id(), name=name, maintainers=maintainers)
        return self.repositories.add(
            new.changed(required_approvals=required_approvals, required_checks=required_checks)
        )

    @happening
    def set_freeze(self, repository_id: str, reason: Title | None = None) -> Repository:
        """Deployments to production are frozen or, with no reason, allowed again."""
        return self.repositories.put(self.repositories.get(repository_id).changed(freeze=reason))

    @happening
    def open_pull_request(self, repository_id: str, author: Email, title: Title, description: str = "") -> PullSummary:
        """Someone proposes a change."""
        id, repository = self.pull_requests.next_id(), self.repositories.get(repository_id)
        pull = PullRequest(id=id, repository_id=repository.id, title=title, author=author, opened=self.now)
        return self._saved(pull.changed(description=description))

    @happening
    def push_commits(self, pull_request_id: str) -> PullSummary:
        """The author pushes, so the checks and the approvals are needed anew."""
        pull = self._open(pull_request_id)
        return self._saved(pull.changed(revision=pull.revision + 1, checks={}, flaky_checks=()))

    @happening
    def report_check(
        self, pull_request_id: str, name: Title, result: Literal["passed", "failed", "flaky"], output: str = ""
    ) -> PullSummary:
        """CI finishes a check. A flaky one has failed, and will pass when it is rerun."""
        pull = self._open(pull_request_id)
        check = Check(state="passed" if result == "passed" else "failed", output=output)
        flaky = [each for each in pull.flaky_checks if each != name] + ([name] if result == "flaky" else [])
        return self._saved(pull.changed(checks={**pull.checks, name: check}, flaky_checks=flaky))

    @happening
    def receive_review(self, pull_request_id: str, reviewer: Email, verdict: Verdict, text: str = "") -> PullSummary:
        """Someone reviews a pull request."""
        pull = self._open(pull_request_id)
        if verdict != "approve" and not text.strip():
            raise Invalid("a comment or a request for changes needs text")
        if verdict != "comment" and reviewer == pull.author:
            raise Forbidden(f"{reviewer} wrote {pull.id}, and can only comment on it")
        review = Review(time=self.now, reviewer=reviewer, verdict=verdict, text=text, revision=pull.revision)
        return self._saved(pull.changed(reviews=(*pull.reviews, review)))

    @happening
    def merge_as(self, pull_request_id: str, maintainer: Email) -> PullSummary:
        """A maintainer merges a pull request."""
        pull = self._open(pull_request_id)
        self._maintained(pull.repository_id, maintainer)
        if blockers := self._blockers(pull):
            raise Refused(f"{pull.id} cannot be merged: {'; '.join(blockers)}")
        return self._saved(pull.changed(state="merged", merged=self.now))

    @happening
    def deploy_as(self, pull_request_id: str, environment: Environment, maintainer: Email) -> Deployment:
        """A maintainer deploys."""
        pull = self.pull_requests.get(pull_request_id)
        repository = self._maintained(pull.repository_id, maintainer)
        if pull.state != "merged":
            raise Refused(f"{pull.id} is {pull.state}; only what is merged can be deployed")
        live = {each.environment: each for each in self.list_deployments(repository.id) if each.state == "live"}
        running = [place for place, each in live.items() if each.pull_request_id == pull.id]
        if environment in running:
            raise Refused(f"{pull.id} is already live on {environment}")
        if environment == "production" and repository.freeze:
            raise Refused(f"production is frozen: {repository.freeze}")
        if environment == "production" and "staging" not in running:
            raise Refused(f"{pull.id} is not live on staging; deploy it there first")
        if environment in live:
            self.deployments.put(live[environment].changed(state="superseded"))
        what = {"repository_id": repository.id, "pull_request_id": pull.id, "environment": environment}
        stamp = {"id": self.deployments.next_id(), "time": self.now, "by": maintainer}
        return self.deployments.add(Deployment.model_validate(what | stamp))

    def _open(self, pull_request_id: str) -> PullRequest:
        if (pull := self.pull_requests.get(pull_request_id)).state != "open":
            raise Refused(f"{pull.id} is already {pull.state}")
        return pull

    def _maintained(self, repository_id: str, person: str) -> Repository:
        if person not in (repository := self.repositories.get(repository_id)).maintainers:
            raise Forbidden(f"only a maintainer of {repository.name} can do that: {', '.join(repository.maintainers)}")
        return repository

    def _blockers(self, pull: PullRequest) -> tuple[str, ...]:
        if pull.state != "open":
            return ()
        rules = self.repositories.get(pull.repository_id)
        latest = {each.reviewer: each for each in pull.reviews if each.verdict != "comment"}.values()
        blockers = [f"{each.reviewer} asked for changes" for each in latest if each.verdict == "request_changes"]
        approvals = sum(each.verdict == "approve" and each.revision == pull.revision for each in latest)
        if approvals < rules.required_approvals:
            blockers.append(f"{approvals} of {rules.required_approvals} approvals")
        for name in rules.required_checks:
            if (check := pull.checks.get(name)) is None or check.state == "failed":
                blockers.append(f"{name} {'failed' if check else 'is still running'}")
        return tuple(blockers)

    def _saved(self, pull: PullRequest) -> PullSummary:
        return self._summary(self.pull_requests.put(pull))

    def _summary(self, pull: PullRequest) -> PullSummary:
        shown = {name: value for name, value in vars(pull).items() if name in PullSummary.model_fields}
        return PullSummary(**shown, blockers=self._blockers(pull))
