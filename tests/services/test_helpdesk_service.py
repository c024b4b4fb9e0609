CLOSED, GATEWAY, BATTERY, DEPTH = "TKT-101", "TKT-102", "TKT-103", "TKT-104"
HANA, RUTH = "hana@fernhill.example", "ruth.a@kewside.example"


def test_active_tickets_are_listed_by_urgency_and_a_query_finds_closed_ones(app):
    assert app.ids("helpdesk_list_tickets") == [BATTERY, GATEWAY, DEPTH]
    assert app.ids("helpdesk_list_tickets", query="certificate") == [CLOSED]


def test_deadlines_follow_priority_and_a_note_is_no_reply(app):
    assert app("helpdesk_add_note", ticket_id=DEPTH, text="Ask Owen")["reply_due"] == "2026-03-10T16:45:00"
    raised = app("helpdesk_update_ticket", ticket_id=DEPTH, priority="high")
    assert (raised["reply_due"], raised["is_overdue"]) == ("2026-03-09T20:45:00", True)
    answered = app("helpdesk_send_reply", ticket_id=DEPTH, text="15 cm")
    assert (answered.get("reply_due"), answered["is_overdue"]) == (None, False)
    assert [each["kind"] for each in app("helpdesk_get_ticket", ticket_id=DEPTH)["comments"]] == ["note", "reply"]


def test_the_clock_stops_while_the_requester_is_awaited(app):
    assert app("helpdesk_send_reply", ticket_id=BATTERY, text="Which?", await_answer=True)["state"] == "pending"
    app.wait(days=3)
    ticket = app.happen("helpdesk_receive_answer", ticket_id=BATTERY, text="All")
    assert (ticket["state"], ticket["resolution_due"]) == ("open", "2026-03-14T08:15:00")


def test_a_ticket_is_closed_with_an_assignee_and_a_resolution(app):
    assert "assignee" in app.refused("helpdesk_close_ticket", 409, ticket_id=DEPTH, resolution="15 cm")
    assert "agent" in app.refused("helpdesk_update_ticket", 409, ticket_id=DEPTH, assignee="al@fernhill.example")
    app.happen("helpdesk_add_agent", name="Al", email="al@fernhill.example")
    app("helpdesk_update_ticket", ticket_id=DEPTH, assignee="al@fernhill.example")
    assert [each["active_tickets"] for each in app.items("helpdesk_list_agents")] == [2, 0, 0, 1]
    app.refused("helpdesk_close_ticket", 422, ticket_id=DEPTH, resolution=" ")
    assert app("helpdesk_close_ticket", ticket_id=DEPTH, resolution="15 cm")["state"] == "closed"
    assert "closed" in app.refused("helpdesk_send_reply", 409, ticket_id=DEPTH, text="More")
    assert app.happen("helpdesk_receive_answer", ticket_id=DEPTH, text="And for trees?")["state"] == "open"


def test_duplicates_of_one_requester_are_merged(app):
    again = app.happen("helpdesk_receive_ticket", requester=RUTH, subject="Depth?", priority="urgent")["id"]
    app.happen("helpdesk_receive_comment", ticket_id=again, author=HANA, text="Seen before")
    other = app("helpdesk_create_ticket", requester="callum@tayberry.example", subject="Depth?")["id"]
    assert "each other" in app.refused("helpdesk_merge_tickets", 409, duplicate_id=other, into_id=DEPTH)
    app.refused("helpdesk_merge_tickets", 422, duplicate_id=DEPTH, into_id=DEPTH)
    assert app("helpdesk_merge_tickets", duplicate_id=again, into_id=DEPTH)["priority"] == "urgent"
    assert "merged into" in app.refused("helpdesk_merge_tickets", 409, duplicate_id=DEPTH, into_id=again)
    app.happen("helpdesk_receive_answer", ticket_id=again, text="Hello?")
    texts = [each["text"] for each in app("helpdesk_get_ticket", ticket_id=DEPTH)["comments"]]
    assert texts == ["Depth?", "Seen before", "Hello?"]
