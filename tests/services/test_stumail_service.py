from claw_services import World
from service_client import blueprint

OSEI = "a.osei@avonside.example"
MAIL = {"subject": "Survey", "body": "Five questions"}


def states(app):
    return [each["state"] for each in app.items("stumail_list_coursework")]


def test_only_staff_post_to_a_course_list(app):
    assert OSEI in app.refused("stumail_send_message", 403, to=["dissertation@lists.avonside.example"], **MAIL)
    address = "lab@lists.avonside.example"
    course = app.happen("stumail_enrol", title="Lab", list_address=address, staff=[OSEI, "t.marlow@avonside.example"])
    assert app.ids("stumail_list_courses") == ["CRS-101", "CRS-102", course["id"]]
    app("stumail_send_draft", message_id=app("stumail_save_draft", to=[address], **MAIL)["id"])
    assert app("stumail_get_quota") == {"used": 0, "left": 10}
    notice = app.happen("stumail_announce", course_id=course["id"], **MAIL)
    assert app("stumail_get_message", message_id=notice["id"])["to"] == [address]


def test_the_quota_outlasts_the_trash_and_renews_daily(app):
    sent = app("stumail_send_message", to=[OSEI, *(f"{n}@post.example" for n in range(9))], **MAIL)
    app("stumail_file_message", message_id=sent["id"], folder="trash")
    assert "1 left" in app.refused("stumail_send_message", 409, to=["a@post.example", "b@post.example"], **MAIL)
    app.wait(days=1)
    assert app("stumail_get_quota") == {"used": 0, "left": 10}


def test_work_is_replaced_only_before_its_deadline(app):
    assert "500 words" in app.refused("stumail_submit_coursework", 409, assignment_id="ASG-102", text="a " * 501)
    app("stumail_submit_coursework", assignment_id="ASG-102", text="First")
    assert app("stumail_submit_coursework", assignment_id="ASG-102", text="Second")["submission_id"] == "SUB-102"
    assert app("stumail_get_submission", submission_id="SUB-102")["text"] == "Second"
    assert app.items("stumail_list_messages")[0]["subject"] == "Receipt for SUB-102"
    app.wait(days=11)
    assert "final" in app.refused("stumail_submit_coursework", 409, assignment_id="ASG-102", text="Third")


def test_late_work_loses_points_until_an_extension(app):
    app.wait(days=11, hours=4)
    assert states(app) == ["marked", "overdue", "open"]
    assert app("stumail_submit_coursework", assignment_id="ASG-102", text="Late")["late_penalty"] == 10
    app.happen("stumail_mark_submission", submission_id="SUB-102", mark=70, feedback="Sound")
    assert app.items("stumail_list_coursework")[1]["final_mark"] == 60
    app.happen("stumail_grant_extension", assignment_id="ASG-102", due="2026-03-23T12:00")
    assert app.items("stumail_list_coursework")[1]["final_mark"] == 70


def test_an_assignment_closes_after_three_days(app):
    quiz = app.happen("stumail_set_assignment", course_id="CRS-102", title="Quiz", due="2026-03-10T12:00")
    app.wait(days=4)
    assert states(app) == ["marked", "missed", "open", "open"]
    assert "closed" in app.refused("stumail_submit_coursework", 409, assignment_id=quiz["id"], text="Sorry")


def test_mail_needs_a_student_account(app):
    assert app.happen("stumail_receive", sender=OSEI, **MAIL)["to"] == ["t.marlow@avonside.example"]
    app.world = World(blueprint().amended({}, "test", owner=app.world.owner.model_copy(update={"student_email": None})))
    assert "no student account" in app.refused("stumail_send_message", 403, to=[OSEI], **MAIL)
