import pytest

from claw_analytics import InputError


def test_applying_needs_the_required_skills(app):
    assert app.items("linkedin_search_jobs", query="analyst")[0]["missing_skills"] == ["SQL"]
    assert "SQL" in app.refused("linkedin_apply_for_job", 409, job_id="JOB-106")
    app("linkedin_update_profile", skills=["procurement", "sql", "SQL"])
    assert app("linkedin_get_profile")["skills"] == ["procurement", "SQL"]
    application = app("linkedin_apply_for_job", job_id="JOB-106")
    assert app.items("linkedin_list_applications")[0] == application


def test_a_job_takes_one_application_even_if_withdrawn(app):
    application = app("linkedin_apply_for_job", job_id="JOB-102")["id"]
    app("linkedin_withdraw_application", application_id=application)
    assert "withdrawn" in app.refused("linkedin_apply_for_job", 409, job_id="JOB-102")
    assert "already" in app.refused("linkedin_withdraw_application", 409, application_id=application)


def test_a_job_closes_after_its_deadline_or_when_filled(app):
    app.wait(days=6)
    assert app.ids("linkedin_search_jobs", workplace="remote") == ["JOB-104"]
    app.wait(days=1)
    assert "closed on 2026-03-16" in app.refused("linkedin_apply_for_job", 409, job_id="JOB-104")
    app.happen("linkedin_fill_job", job_id="JOB-102")
    assert "filled" in app.refused("linkedin_apply_for_job", 409, job_id="JOB-102")
    assert app.ids("linkedin_search_jobs") == ["JOB-103", "JOB-105", "JOB-106"]


def test_an_offer_follows_an_interview(app):
    with pytest.raises(InputError, match="from submitted to offered"):
        app.happen("linkedin_decide_application", application_id="APP-101", state="offered")
    for state in ("interview", "offered"):
        assert app.happen("linkedin_decide_application", application_id="APP-101", state=state)["state"] == state


def test_a_new_company_is_followed_and_its_job_saved(app):
    company = app.happen("linkedin_register_company", name="Oakbox", industry="Packaging")["id"]
    advert = {"title": "Buyer", "location": "Bath", "description": "Buy board.", "deadline": "2026-04-01"}
    job = app.happen("linkedin_post_job", company_id=company, **advert)
    assert app("linkedin_get_job", job_id=job["id"]) == job
    app("linkedin_follow_company", company_id=company)
    app("linkedin_save_job", job_id=job["id"])
    assert app.ids("linkedin_list_companies", followed_only=True) == ["CMP-101", "CMP-102", "CMP-106", company]
    assert app.ids("linkedin_search_jobs", saved_only=True) == ["JOB-101", "JOB-102", job["id"]]
