import pytest

from claw_analytics import InputError

FREIGHT, RUNNING = "FEED-101", "FEED-104"


def test_unread_counts_follow_what_is_marked(app):
    assert [each.get("unread") for each in app.items("rss_list_feeds")] == [2, 1, 1, None, None]
    app("rss_mark_article", article_id="ART-108", is_read=True)
    assert app("rss_mark_feed_read", feed_id=FREIGHT)["unread"] == 0
    assert app.ids("rss_list_articles", unread_only=True) == ["ART-106"]


def test_articles_need_a_subscription_or_a_star(app):
    assert "subscribe" in app.refused("rss_list_articles", 409, feed_id=RUNNING)
    app("rss_set_subscribed", feed_id=FREIGHT, subscribed=False)
    assert "subscribe" in app.refused("rss_get_article", 409, article_id="ART-104")
    assert app("rss_get_article", article_id="ART-101")["is_starred"]
    assert app.ids("rss_list_articles", query="supply chains") == ["ART-101"]


def test_a_new_feed_carries_articles(app):
    feed = app.happen("rss_launch_feed", name="Loaf", url="https://loaf.example", category="Baking")
    article = app.happen("rss_release_article", feed_id=feed["id"], title="Rye", body="Use more water.")
    assert app("rss_set_subscribed", feed_id=feed["id"], subscribed=True)["unread"] == 1
    assert app.ids("rss_list_articles", since="2026-03-10") == [article["id"], "ART-109"]
    with pytest.raises(InputError, match="belongs to Loaf"):
        app.happen("rss_launch_feed", name="Crumb", url="https://loaf.example", category="Baking")


def test_nobody_is_sent_an_article_twice(app):
    digest = {"title": "March", "body": "Freight news.", "article_ids": ["ART-101", "ART-104", "ART-104"]}
    assert "DIG-101" in app.refused("rss_publish_digest", 409, **digest, recipients=["priya@fernhill.example"])
    app.refused("rss_publish_digest", 422, **digest, recipients=[])
    sent = app("rss_publish_digest", **digest, recipients=["dana@fernhill.example"])
    assert sent["article_ids"] == ["ART-101", "ART-104"]
    assert app.items("rss_list_digests")[0] == sent
