DASHBOARD, FIRMWARE_FIX, TILE = "REPO-102", "PR-104", "PR-105"
TESSA, OWEN = "tessa@fernhill.example", "owen@fernhill.example"


def blockers(app, id):
    return app("repo_get_pull_request", pull_request_id=id)["blockers"]


def test_a_merge_needs_approval_and_a_maintainer(app):
    assert "0 of 1 approvals" in app.refused("repo_merge_pull_request", 409, pull_request_id=TILE)
    for id in (TILE, FIRMWARE_FIX):
        app("repo_submit_review", pull_request_id=id, verdict="approve")
    app("repo_merge_pull_request", pull_request_id=TILE)
    assert OWEN in app.refused("repo_merge_pull_request", 403, pull_request_id=FIRMWARE_FIX)
    app.happen("repo_merge_as", pull_request_id=FIRMWARE_FIX, maintainer=OWEN)
    app.happen("repo_deploy_as", pull_request_id=FIRMWARE_FIX, environment="staging", maintainer=OWEN)
    assert app.ids("repo_list_pull_requests", state="open") == []


def test_a_push_voids_approvals_and_checks_but_not_a_request_for_changes(app):
    app("repo_submit_review", pull_request_id=TILE, verdict="approve")
    app.happen("repo_receive_review", pull_request_id=TILE, reviewer=OWEN, verdict="request_changes", text="Slow")
    app.happen("repo_push_commits", pull_request_id=TILE)
    assert blockers(app, TILE) == [f"{OWEN} asked for changes", "0 of 1 approvals", "tests is still running"]
    app.happen("repo_receive_review", pull_request_id=TILE, reviewer=OWEN, verdict="approve")
    assert blockers(app, TILE) == ["tests is still running"]


def test_only_a_flaky_check_passes_when_rerun(app):
    check = {"pull_request_id": TILE, "name": "tests"}
    assert "already passed" in app.refused("repo_rerun_check", 409, **check)
    assert "it has: tests" in app.refused("repo_rerun_check", 404, pull_request_id=TILE, name="lint")
    app.happen("repo_report_check", **check, result="failed", output="1 != 2")
    assert app("repo_rerun_check", **check) == {"state": "failed", "output": "1 != 2", "attempts": 2}
    app.happen("repo_report_check", **check, result="flaky", output="Timed out")
    assert "flaky" not in str(app("repo_get_pull_request", pull_request_id=TILE))
    assert blockers(app, TILE) == ["0 of 1 approvals", "tests failed"]
    assert app("repo_rerun_check", **check)["state"] == "passed"


def test_an_author_may_close_but_not_approve(app):
    repository = app.happen("repo_create_repository", name="site", maintainers=[OWEN])
    assert app.items("repo_list_repositories")[-1] == repository
    id = app.happen("repo_open_pull_request", repository_id=repository["id"], author=TESSA, title="Typo")["id"]
    app.refused("repo_submit_review", 403, pull_request_id=id, verdict="approve")
    app.refused("repo_submit_review", 422, pull_request_id=id, verdict="comment")
    app("repo_close_pull_request", pull_request_id=id, reason="Not needed")
    assert "already closed" in app.refused("repo_merge_pull_request", 409, pull_request_id=id)
    app.refused("repo_close_pull_request", 403, pull_request_id=FIRMWARE_FIX, reason="No")


def test_production_follows_staging_outside_a_freeze(app):
    staging, production = ({"pull_request_id": TILE, "environment": each} for each in ("staging", "production"))
    assert "merged" in app.refused("repo_deploy", 409, **staging)
    app("repo_submit_review", pull_request_id=TILE, verdict="approve")
    app("repo_merge_pull_request", pull_request_id=TILE)
    assert "staging" in app.refused("repo_deploy", 409, **production)
    app.happen("repo_set_freeze", repository_id=DASHBOARD, reason="Stock count")
    app("repo_deploy", **staging)
    assert "already live" in app.refused("repo_deploy", 409, **staging)
    assert "Stock count" in app.refused("repo_deploy", 409, **production)
    app.happen("repo_set_freeze", repository_id=DASHBOARD)
    app("repo_deploy", **production)
    history = app.items("repo_list_deployments", repository_id=DASHBOARD, environment="production")
    assert [each["state"] for each in history] == ["live", "superseded", "superseded"]


def test_a_rollback_restores_the_deployment_before(app):
    app.refused("repo_roll_back", 403, deployment_id="DEP-104", reason="Batteries")
    restored = app("repo_roll_back", deployment_id="DEP-106", reason="Blank chart")
    assert (restored["id"], restored["state"]) == ("DEP-102", "live")
    assert "only a live" in app.refused("repo_roll_back", 409, deployment_id="DEP-106", reason="Again")
    assert "no earlier" in app.refused("repo_roll_back", 409, deployment_id="DEP-102", reason="Again")
