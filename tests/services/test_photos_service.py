FAMILY, RECEIPTS, PASSPORT, BEA = "ALB-101", "ALB-102", "PHO-103", "bea.l@post.example"


def test_photos_are_found_by_text_people_date_and_shelf(app):
    taxi = app.happen("photos_take_photo", caption="Taxi", recognised_text="TOTAL £12.00")
    assert app.ids("photos_search_photos", query="total", since="2026-03-08") == [taxi["id"], "PHO-110"]
    assert app("photos_get_photo", photo_id="PHO-109")["recognised_text"].endswith("TOTAL £71.36 CARD")
    app("photos_update_photo", photo_id="PHO-104", is_favourite=True)
    assert app.ids("photos_search_photos", query="nico", shelf="favourites") == ["PHO-104", "PHO-102"]
    assert app.ids("photos_search_photos", query="passport") == []
    assert app.ids("photos_search_photos", shelf="hidden") == [PASSPORT]


def test_hidden_photos_are_never_shared(app):
    album = app("photos_create_album", name="Trip", photo_ids=["PHO-105", PASSPORT])["id"]
    assert PASSPORT in app.refused("photos_share_album", 409, album_id=album, people=[BEA])
    assert PASSPORT in app.refused("photos_share_album", 409, album_id=FAMILY, photo_ids=[PASSPORT])
    app("photos_remove_from_album", album_id=album, photo_ids=[PASSPORT])
    assert app("photos_share_album", album_id=album, people=[BEA])["shared_with"] == [BEA]
    assert album in app.refused("photos_update_photo", 409, photo_id="PHO-105", is_hidden=True)
    app("photos_unshare_album", album_id=album, person=BEA)
    app("photos_update_photo", photo_id="PHO-105", is_hidden=True)


def test_adding_to_a_shared_album_is_sharing(app):
    added = app("photos_add_to_album", album_id=RECEIPTS, photo_ids=["PHO-110", "PHO-109"])
    assert added["photo_ids"] == ["PHO-109", "PHO-110"]
    assert "share_album" in app.refused("photos_add_to_album", 409, album_id=FAMILY, photo_ids=["PHO-104"])
    app("photos_share_album", album_id=FAMILY, photo_ids=["PHO-104"])
    assert app.ids("photos_search_photos", album_id=FAMILY) == ["PHO-104", "PHO-102", "PHO-101"]
    assert "private" in app.refused("photos_share_album", 409, album_id=RECEIPTS)
    assert FAMILY in app.refused("photos_create_album", 409, name="family")


def test_a_deleted_photo_leaves_its_albums_and_is_kept_for_thirty_days(app):
    app("photos_delete_photo", photo_id="PHO-109")
    assert app.items("photos_list_albums")[1]["photo_ids"] == []
    assert "restore" in app.refused("photos_add_to_album", 409, album_id=RECEIPTS, photo_ids=["PHO-109"])
    app.wait(days=21)
    assert app.ids("photos_search_photos", shelf="deleted") == ["PHO-109"]
    assert "for good" in app.refused("photos_restore_photo", 404, photo_id="PHO-106")
    assert "deleted" not in app("photos_restore_photo", photo_id="PHO-109")
