HANA = "hana@fernhill.example"


def test_published_articles_come_first(app):
    assert app.ids("kb_search_articles", query="pairing") == ["KB-105", "KB-106"]
    assert app.ids("kb_search_articles", category="operations", state="draft") == ["KB-107"]
    assert "£140 a night" in app("kb_get_article", article_id="KB-101")["body"]


def test_an_update_must_build_on_the_current_version(app):
    app.happen("kb_revise", by=HANA, article_id="KB-104", body="Set 60 minutes.")
    update = {"article_id": "KB-104", "body": "Install 2.4."}
    assert "version 2" in app.refused("kb_update_article", 409, **update, based_on_version=1)
    assert app("kb_update_article", **update, based_on_version=2)["version"] == 3
    assert "already says" in app.refused("kb_update_article", 409, **update, based_on_version=3)
    assert [each["version"] for each in app.items("kb_list_versions", article_id="KB-104")] == [3, 2, 1]
    earlier = app("kb_get_earlier_version", article_id="KB-104", version=2)
    assert (earlier["body"], earlier["updated_by"]) == ("Set 60 minutes.", HANA)
    app.refused("kb_get_earlier_version", 404, article_id="KB-104", version=4)


def test_only_its_maintainer_changes_a_controlled_article(app):
    id = app.happen("kb_post", by=HANA, title="Hours", category="Support", body="9 to 5", is_controlled=True)["id"]
    assert HANA in app.refused("kb_update_article", 403, article_id=id, based_on_version=1, body="9 to 6")
    app.refused("kb_mark_outdated", 403, article_id=id)


def test_a_title_is_published_once(app):
    id = app("kb_create_article", title="Firmware release checklist", category="Engineering", body="Test.")["id"]
    assert "KB-103" in app.refused("kb_publish_article", 409, article_id=id)
    assert "publish it" in app.refused("kb_mark_outdated", 409, article_id="KB-103", replaced_by=id)
    app.refused("kb_mark_outdated", 422, article_id="KB-103", replaced_by="KB-103")
    app("kb_mark_outdated", article_id="KB-103")
    assert app("kb_publish_article", article_id=id)["state"] == "published"


def test_only_a_draft_is_deleted_and_its_history_goes_too(app):
    app.refused("kb_delete_draft", 409, article_id="KB-106")
    app.refused("kb_mark_outdated", 409, article_id="KB-107")
    app("kb_update_article", article_id="KB-107", based_on_version=1, body="Count the boxes.")
    app("kb_delete_draft", article_id="KB-107")
    assert [each["id"] for each in app.world.records("kb.revisions")] == ["REV-101"]
