def test_a_locked_story_gives_away_only_its_headline(app):
    assert "2 left" in app.refused("news_get_story", 403, story_id="STY-105")
    app.refused("news_repost_story", 403, story_id="STY-105")
    assert app.ids("news_list_stories", query="berth") == []
    assert "preview" not in app("news_save_story", story_id="STY-105")
    app("news_unlock_story", story_id="STY-105")
    assert app.ids("news_list_stories", query="berth") == ["STY-105"]


def test_the_allowance_is_three_a_calendar_month(app):
    assert "already open" in app.refused("news_unlock_story", 409, story_id="STY-104")
    app("news_unlock_story", story_id="STY-105")
    app("news_unlock_story", story_id="STY-108")
    assert "are used" in app.refused("news_unlock_story", 409, story_id="STY-109")
    app.wait(days=22)
    app("news_unlock_story", story_id="STY-109")
    assert app("news_get_allowance") == {"month": "2026-04", "unlocked": ["STY-109"], "left": 2}
    app("news_get_story", story_id="STY-105")


def test_a_correction_supersedes_a_story_and_costs_no_second_unlock(app):
    new = app.happen("news_correct_story", story_id="STY-101", headline="Stock rises", body="It is 48 days.")
    assert app.ids("news_list_stories", section="business") == [new["id"], "STY-109"]
    assert app.items("news_list_stories", saved_only=True)[0]["superseded_by"] == new["id"]
    assert app("news_get_story", story_id=new["id"])["body"] == "It is 48 days."
    assert new["id"] in app.refused("news_repost_story", 409, story_id="STY-101")
    locked = app.happen("news_correct_story", story_id="STY-105", headline="Ports", body="Three days.")
    app.refused("news_get_story", 403, story_id=locked["id"])


def test_a_story_is_liked_and_reposted_once(app):
    story = app.happen("news_publish_story", section="sport", outlet="Echo", headline="Record", body="It fell.")
    assert app("news_like_story", story_id=story["id"])["is_liked"]
    repost = app("news_repost_story", story_id=story["id"], comment="Fast")
    assert app.items("news_list_reposts")[0] == repost
    assert repost["id"] in app.refused("news_repost_story", 409, story_id=story["id"])
