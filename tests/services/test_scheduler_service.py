import pytest

BACKUP, EXPORT, REPORT = "JOB-101", "JOB-102", "JOB-103"


@pytest.mark.parametrize(
    ("schedule", "moment"),
    [
        ("hourly :00", "2026-03-10T10:00"),
        ("hourly :15", "2026-03-10T09:15"),
        ("daily 09:00", "2026-03-11T09:00"),
        ("Weekly  MON 08:00", "2026-03-16T08:00"),
        ("monthly 1 06:00", "2026-04-01T06:00"),
    ],
)
def test_the_next_run_follows_from_the_schedule(app, schedule, moment):
    assert app("scheduler_create_job", name="New", command="new", schedule=schedule)["next_run"] == f"{moment}:00"


def test_weekdays_skip_the_weekend(app):
    app.wait(days=3)
    assert app("scheduler_get_job", job_id=EXPORT)["next_run"] == "2026-03-16T06:00:00"


@pytest.mark.parametrize("schedule", ["", "0 6 * * *", "daily 24:00", "monthly 31 06:00", "weekly 06:00"])
def test_a_bad_schedule_is_explained(app, schedule):
    assert "daily 06:00" in app.refused("scheduler_update_job", 422, job_id=EXPORT, schedule=schedule)


def test_a_failure_holds_back_dependants_until_a_run_succeeds(app):
    app.happen("scheduler_set_failure", job_id=EXPORT, output="Disk full")
    assert "Disk full" not in str(app("scheduler_get_job", job_id=EXPORT))
    assert app("scheduler_run_job", job_id=EXPORT)["output"] == "Disk full"
    assert app.happen("scheduler_trigger_job", job_id=REPORT)["state"] == "skipped"
    assert app.ids("scheduler_list_jobs", failing_only=True) == [EXPORT, REPORT]
    assert EXPORT in app.refused("scheduler_run_job", 409, job_id=REPORT)
    app.happen("scheduler_set_failure", job_id=EXPORT)
    assert [app("scheduler_run_job", job_id=id)["state"] for id in (EXPORT, REPORT)] == ["succeeded"] * 2
    assert app.ids("scheduler_list_runs", state="failed") == ["RUN-108", "RUN-102"]


def test_dependencies_and_names_stay_sound(app):
    assert "itself" in app.refused("scheduler_update_job", 409, job_id=EXPORT, depends_on=[REPORT])
    assert "taken" in app.refused("scheduler_update_job", 409, job_id=REPORT, name="stock export")
    app.refused("scheduler_update_job", 404, job_id=EXPORT, depends_on=["JOB-1"])
    assert REPORT in app.refused("scheduler_update_job", 409, job_id=EXPORT, enabled=False)
    assert REPORT in app.refused("scheduler_delete_job", 409, job_id=EXPORT)
    app("scheduler_delete_job", job_id=REPORT)
    assert app.ids("scheduler_list_runs", state="skipped") == []
    assert "next_run" not in app("scheduler_update_job", job_id=EXPORT, enabled=False)


def test_a_protected_job_is_its_maintainers_and_is_never_deleted(app):
    assert "owen" in app.refused("scheduler_update_job", 403, job_id=BACKUP, enabled=False)
    app.refused("scheduler_run_job", 403, job_id=BACKUP)
    facts = {"name": "Audit", "command": "audit", "schedule": "daily 01:00", "maintainer": "tessa@fernhill.example"}
    id = app.happen("scheduler_install_job", **facts, is_protected=True)["id"]
    app("scheduler_run_job", job_id=id)
    app.refused("scheduler_delete_job", 403, job_id=id)
