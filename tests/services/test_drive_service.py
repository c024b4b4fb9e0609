OPERATIONS, CONTRACTS, FAIR, STEPS, TERMS = (f"FILE-{each}" for each in range(101, 106))
HANA, MAREK, OUTSIDER = "hana@fernhill.example", "marek@fernhill.example", "callum@tayberry.example"


def test_a_new_file_is_read_back_and_its_name_is_taken(app):
    folder = app("drive_create_file", name="Counts", folder_id=OPERATIONS, is_folder=True)["id"]
    file = app("drive_create_file", name="March.txt", text="£5", folder_id=folder)
    assert (file["path"], file["size"]) == ("Operations/Counts/March.txt", 3)
    app("drive_update_file", file_id=file["id"], text="All there")
    assert app("drive_read_file", file_id=file["id"])["text"] == "All there"
    assert app.ids("drive_list_files", folder_id=folder) == [file["id"]]
    assert file["id"] in app.refused("drive_create_file", 409, name="march.txt", folder_id=folder)
    assert "itself" in app.refused("drive_move_file", 409, file_id=OPERATIONS, folder_id=folder)
    app.refused("drive_create_file", 409, name="Inner", folder_id=file["id"])
    app.refused("drive_create_file", 422, name="Counts/April.txt")
    app.refused("drive_read_file", 409, file_id="FILE-108")


def test_the_strongest_role_holds_and_an_inherited_one_stays(app):
    app("drive_share_file", file_id=STEPS, email=MAREK, role="viewer")
    assert app("drive_share_file", file_id=STEPS, email=HANA, role="editor")["shared_with"] == {
        HANA: "editor",
        MAREK: "editor",
    }
    assert app("drive_unshare_file", file_id=STEPS, email=HANA)["shared_with"][HANA] == "viewer"
    assert OPERATIONS in app.refused("drive_unshare_file", 409, file_id=STEPS, email=HANA)


def test_nothing_confidential_reaches_an_outsider_by_any_route(app):
    app.refused("drive_share_file", 403, file_id=TERMS, email=OUTSIDER)
    app("drive_share_file", file_id=FAIR, email=OUTSIDER)
    app.refused("drive_move_file", 403, file_id=TERMS, folder_id=FAIR)
    app.refused("drive_copy_file", 403, file_id=TERMS, name="Terms", folder_id=FAIR)
    app.refused("drive_update_file", 403, file_id="FILE-107", make_confidential=True)
    assert app("drive_copy_file", file_id=TERMS, name="Terms")["is_confidential"]
    assert app("drive_move_file", file_id=TERMS, folder_id=OPERATIONS)["is_confidential"]
    assert "Lanhai" in app.refused("drive_share_file", 403, file_id=OPERATIONS, email=OUTSIDER)


def test_anothers_file_is_changed_only_by_an_editor_and_never_trashed(app):
    app.refused("drive_update_file", 403, file_id="FILE-109", text="")
    app.refused("drive_share_file", 403, file_id="FILE-109", email=HANA)
    id = app.happen("drive_receive", by=HANA, name="Replies.txt", text="Hello", role="editor")["id"]
    assert app("drive_update_file", file_id=id, text="Dear")["owner"] == HANA
    app.refused("drive_trash_file", 403, file_id=id)


def test_a_folder_goes_to_the_trash_and_beyond_with_all_in_it(app):
    app.refused("drive_delete_forever", 409, file_id=CONTRACTS)
    app("drive_trash_file", file_id=CONTRACTS)
    assert app.ids("drive_list_files", in_trash=True) == [CONTRACTS, TERMS, "FILE-106", "FILE-110"]
    assert f"restore {CONTRACTS}" in app.refused("drive_restore_file", 409, file_id=TERMS)
    assert not app("drive_restore_file", file_id=CONTRACTS)["is_trashed"]
    app("drive_trash_file", file_id=CONTRACTS)
    assert app("drive_delete_forever", file_id=CONTRACTS) == {"file_ids": [CONTRACTS, TERMS, "FILE-106"]}


def test_the_trash_counts_against_the_quota(app):
    app.happen("drive_upload", name="Backup.zip", size=10**10)
    assert app("drive_get_quota")["of_which_in_trash"] == 1_100_000_000
    assert "quota" in app.refused("drive_copy_file", 409, file_id="FILE-108", name="Video.mp4")
    app("drive_delete_forever", file_id="FILE-110")
    app("drive_copy_file", file_id="FILE-108", name="Video.mp4")
