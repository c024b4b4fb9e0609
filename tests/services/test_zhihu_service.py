def ranked(app, question_id):
    return [(each["id"], each["votes"]) for each in app("zhihu_get_question", question_id=question_id)["answers"]]


def test_votes_rank_answers_and_the_owner_has_one(app):
    app.happen("zhihu_receive_votes", answer_id="ANS-102", votes=315)
    app("zhihu_vote_on_answer", answer_id="ANS-101")
    assert ranked(app, "QST-101") == [("ANS-101", 412), ("ANS-102", 411)]
    app("zhihu_vote_on_answer", answer_id="ANS-101", vote="down")
    assert ranked(app, "QST-101") == [("ANS-102", 411), ("ANS-101", 410)]
    assert "own answer" in app.refused("zhihu_vote_on_answer", 403, answer_id="ANS-103")


def test_a_person_answers_once_and_may_edit_until_the_question_closes(app):
    answer = app("zhihu_answer_question", question_id="QST-104", text="Ten hours")["id"]
    assert answer in app.refused("zhihu_answer_question", 409, question_id="QST-104", text="Twelve hours")
    app("zhihu_edit_answer", answer_id=answer, text="Twelve hours")
    assert app("zhihu_get_answer", answer_id=answer)["text"] == "Twelve hours"
    app.refused("zhihu_edit_answer", 403, answer_id="ANS-101", text="No")
    app.happen("zhihu_close_question", question_id="QST-104", reason="Duplicate")
    assert "Duplicate" in app.refused("zhihu_edit_answer", 409, answer_id=answer, text="Nine hours")
    assert "closed" in app.refused("zhihu_answer_question", 409, question_id="QST-103", text="Ours")


def test_a_question_is_asked_once_and_followed_by_its_asker(app):
    other = app.happen("zhihu_receive_question", asker="He Yun", title="Is rail faster?")
    assert other["id"] in app.refused("zhihu_ask_question", 409, title="is rail faster")
    asked = app("zhihu_ask_question", title="Is rail cheaper?")
    app.happen("zhihu_receive_answer", question_id=asked["id"], author="Ma Rui", text="Than air, yes")
    app("zhihu_follow_question", question_id="QST-101", followed=False)
    followed = app.items("zhihu_search_questions", followed_only=True)
    assert [(each["id"], each["n_answers"]) for each in followed] == [(asked["id"], 1)]
    assert app.ids("zhihu_search_questions", query="variance") == ["QST-102"]


def test_collections_go_by_name(app):
    app("zhihu_collect_answer", answer_id="ANS-104", collection="dissertation")
    app("zhihu_collect_answer", answer_id="ANS-101", collection="Dissertation", collected=False)
    app("zhihu_collect_answer", answer_id="ANS-102", collection="Work")
    assert [each["answer_ids"] for each in app.items("zhihu_list_collections")] == [["ANS-104"], ["ANS-102"]]
    app.refused("zhihu_collect_answer", 409, answer_id="ANS-101", collection="Work", collected=False)
