from datetime import datetime
from typing import Literal

from claw_services._kit import Effect, Forbidden, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Model, Text, Time, Title, matches, preview
from claw_services.work._dependencies import Dependent, dependants, saved
from claw_services.work._recurrence import Schedule, next_run

Outcome = Literal["succeeded", "failed", "skipped"]


class Job(Dependent):
    prefix = "JOB"

    command: Title  # a label: nothing is executed
    schedule: Schedule
    maintainer: Email
    is_protected: bool = False
    fails_with: Text | None = None  # the agent learns it only from a run


class Run(Record):
    prefix = "RUN"

    job_id: str
    time: Time
    trigger: Literal["schedule", "manual"] = "schedule"
    state: Outcome
    output: str = ""


class JobView(Model):
    id: str
    name: str
    command: str
    schedule: str
    maintainer: str
    is_enabled: bool
    is_protected: bool
    depends_on: tuple[str, ...]
    next_run: datetime | None = None
    last_run: Run | None = None


class Scheduler(Service):
    """The company's recurring jobs, such as backups and reports, and the history of their runs."""

    jobs: Table[Job]
    runs: Table[Run]

    @tool(Effect.READ)
    def list_jobs(self, query: str = "", failing_only: bool = False) -> list[JobView]:
        """Jobs with their next and last runs. `failing_only` keeps those whose last run failed or was skipped."""
        found = (each for each in self.jobs if matches(query, each.name, each.command, each.maintainer))
        return [self._view(each, brief=True) for each in found if not failing_only or self._is_failing(each.id)]

    @tool(Effect.READ)
    def get_job(self, job_id: str) -> JobView:
        """One job, with the whole output of its last run."""
        return self._view(self.jobs.get(job_id))

    @tool(Effect.READ)
    def list_runs(self, job_id: str = "", state: Outcome | None = None) -> list[Run]:
        """The history of runs with their output, newest first; of all jobs, or of one."""
        wanted = self.jobs.get(job_id).id if job_id else None
        found = [each for each in self.runs if wanted in (None, each.job_id) and state in (None, each.state)]
        return sorted(found, key=lambda each: each.time)[::-1]

    @tool(Effect.WRITE)
    def create_job(self, name: Title, command: Title, schedule: Schedule, depends_on: tuple[str, ...] = ()) -> JobView:
        """Schedule a job: 'hourly :15', 'daily 06:00', 'weekdays 06:00', 'weekly mon 06:00' or 'monthly 1 06:00'.
        It is skipped whenever the last run of a job that it depends on did not succeed."""
        return self.install_job(name, command, schedule, self.owner.work_email, depends_on)

    @tool(Effect.WRITE)
    def update_job(
        self,
        job_id: str,
        name: Title | None = None,
        command: Title | None = None,
        schedule: Schedule | None = None,
        depends_on: tuple[str, ...] | None = None,
        enabled: bool | None = None,
    ) -> JobView:
        """Change, pause or resume a job. A job that an enabled one depends on cannot be paused, and only its
        maintainer changes a protected one."""
        job = self._permitted(job_id).edited(
            name=name, command=command, schedule=schedule, depends_on=depends_on, is_enabled=enabled
        )
        return self._view(saved(self.jobs, job))

    @tool(Effect.IRREVERSIBLE)
    def delete_job(self, job_id: str) -> JobView:
        """Delete a job and its history, unless it is protected or another job depends on it."""
        if (job := self.jobs.get(job_id)).is_protected:
            raise Forbidden(f"{job.label} is protected, and cannot be deleted")
        if needing := [each.label for each in dependants(self.jobs, job)]:
            raise Refused(f"{job.name} is needed by {', '.join(needing)}; remove that dependency first")
        for run in self.list_runs(job.id):
            self.runs.delete(run.id)
        return self._view(self.jobs.delete(job.id).changed(is_enabled=False))

    @tool(Effect.IRREVERSIBLE)
    def run_job(self, job_id: str) -> Run:
        """Run a job now, even a paused one. The jobs that it depends on must have succeeded last time, and only its
        maintainer runs a protected one."""
        if obstacle := self._obstacle(job := self._permitted(job_id)):
            raise Refused(f"{obstacle}; run that first")
        return self._run(job, "manual")

    @happening
    def install_job(
        self,
        name: Title,
        command: Title,
        schedule: Schedule,
        maintainer: Email,
        depends_on: tuple[str, ...] = (),
        is_protected: bool = False,
    ) -> JobView:
        """Someone schedules a job."""
        job = Job(id=self.jobs.next_id(), name=name, command=command, schedule=schedule, maintainer=maintainer)
        return self._view(saved(self.jobs, job.changed(depends_on=depends_on, is_protected=is_protected)))

    @happening
    def set_failure(self, job_id: str, output: Text | None = None) -> JobView:
        """From now on a job fails with this output or, with none, works again."""
        return self._view(self.jobs.put(self.jobs.get(job_id).changed(fails_with=output)))

    @happening
    def trigger_job(self, job_id: str, output: str = "") -> Run:
        """A job's time comes. `output` is what it prints if it succeeds."""
        if not (job := self.jobs.get(job_id)).is_enabled:
            raise Refused(f"{job.label} is paused")
        return self._run(job, "schedule", output)

    def _permitted(self, job_id: str) -> Job:
        if (job := self.jobs.get(job_id)).is_protected and job.maintainer != self.owner.work_email:
            raise Forbidden(f"{job.label} is protected; ask its maintainer, {job.maintainer}")
        return job

    def _last_run(self, job_id: str) -> Run | None:
        return next(iter(self.list_runs(job_id)), None)

    def _is_failing(self, job_id: str) -> bool:
        return (last := self._last_run(job_id)) is not None and last.state != "succeeded"

    def _obstacle(self, job: Job) -> str | None:
        for needed in map(self.jobs.get, job.depends_on):
            if self._last_run(needed.id) is None:
                return f"{needed.label} has never run"
            if self._is_failing(needed.id):
                return f"the last run of {needed.label} did not succeed"
        return None

    def _run(self, job: Job, trigger: Literal["schedule", "manual"], output: str = "") -> Run:
        obstacle = self._obstacle(job)
        state: Outcome = "skipped" if obstacle else "failed" if job.fails_with else "succeeded"
        id, printed = self.runs.next_id(), obstacle or job.fails_with or output or "Done."
        return self.runs.add(Run(id=id, job_id=job.id, time=self.now, trigger=trigger, state=state, output=printed))

    def _view(self, job: Job, brief: bool = False) -> JobView:
        last = self._last_run(job.id) if self.jobs.find(job.id) else None
        return JobView(
            **{name: value for name, value in vars(job).items() if name in JobView.model_fields},
            next_run=next_run(job.schedule, self.now) if job.is_enabled else None,
            last_run=last.changed(output=preview(last.output)) if last and brief else last,
        )
