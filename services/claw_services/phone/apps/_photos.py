from claw_services.phone import _widgets as ui
from claw_services.phone._session import Json, Session
from claw_services.phone._widgets import Page, View, Widget, do, go

_SHELVES = {"favourites": "Favourites", "hidden": "Hidden", "deleted": "Recently deleted"}


def start(session: Session) -> Page:
    return Page("Photos", _found(session, shelf="library"), footer=ui.tabs(_TABS, "Library"))


def _albums(session: Session) -> Page:
    rows = [
        ui.row(each["name"], _sharing(session, each), aside=str(len(each["photo_ids"])), tap=go(_album, each["id"]))
        for each in session.every("photos_list_albums")
    ]
    shelves = [ui.row(title, tap=go(_shelf, shelf)) for shelf, title in _SHELVES.items()]
    body = [*ui.section("My albums", rows), *ui.section("Collections", shelves)]
    return Page("Albums", body, [ui.button("New album", go(_new_album))], ui.tabs(_TABS, "Albums"))


def _shelf(session: Session, shelf: str) -> Page:
    return Page(_SHELVES[shelf], _found(session, shelf=shelf))


def _album(session: Session, id: str) -> Page:
    album = session.find("photos_list_albums", id)
    viewers = [
        ui.row(
            session.name_of(each),
            each,
            menu={"Stop sharing": do("photos_unshare_album", "No longer shared", album_id=id, person=each)},
        )
        for each in album["shared_with"]
    ]
    body = [*_found(session, album_id=id), *ui.section("Shared with", viewers)]
    return Page(album["name"], body, [ui.button("Share", go(_share, id))])


def _found(session: Session, **where: str) -> list[Widget]:
    rows = [
        ui.row(
            each["caption"],
            session.time(each["time"]),
            each["place"],
            each["is_favourite"] and "Favourite",
            tap=go(_photo, each["id"]),
            menu=_menu(each, where.get("album_id")),
            look="photo",
        )
        for each in session.every("photos_search_photos", query=session.query, **where)
    ]
    return [ui.search(), *ui.listed(rows, "No photos")]


def _menu(photo: Json, album_id: str | None) -> ui.Menu:
    id, is_liked, is_hidden = photo["id"], photo["is_favourite"], photo["is_hidden"]
    if "deleted" in photo:
        return {"Restore": do("photos_restore_photo", "Restored", photo_id=id)}
    removal = do("photos_remove_from_album", "Removed", album_id=album_id, photo_ids=[id])
    return {
        "Unfavourite" if is_liked else "Favourite": do(
            "photos_update_photo", "Saved", photo_id=id, is_favourite=not is_liked
        ),
        "Add to album": go(_choose_album, id),
        **({"Remove from album": removal} if album_id else {}),
        "Unhide" if is_hidden else "Hide": do("photos_update_photo", "Saved", photo_id=id, is_hidden=not is_hidden),
        "Delete photo": do("photos_delete_photo", "Deleted", photo_id=id),
    }


def _photo(session: Session, id: str) -> Page:
    photo = session.call("photos_get_photo", photo_id=id)
    known = {"Taken": session.time(photo["time"]), "Place": photo["place"], "People": ", ".join(photo["people"])}
    body = [
        Widget("image", photo["caption"], look="picture", menu=_menu(photo, None)),
        *ui.section("Text in this photo", ui.paragraphs(photo["recognised_text"])),
        *ui.section("Details", ui.facts(known)),
    ]
    return Page("Photo", body, [ui.button("Edit", go(_edit, photo))])


def _edit(session: Session, photo: Json) -> Page:
    fields = [
        ui.entry("Caption", "caption", photo["caption"]),
        ui.entry("People", "people", ", ".join(photo["people"]), "Names, with commas between"),
    ]
    save = do("photos_update_photo", "Saved", photo_id=photo["id"])
    return ui.form("Edit photo", fields, ui.submit("Save", save, ui.with_lists("people")))


def _choose_album(session: Session, photo_id: str) -> Page:
    rows = []
    for each in session.every("photos_list_albums"):
        operation = "photos_share_album" if each["shared_with"] else "photos_add_to_album"
        add = ui.leaving(do(operation, "Added", album_id=each["id"], photo_ids=[photo_id]))
        rows.append(ui.row(each["name"], _sharing(session, each), tap=add))
    return Page("Add to album", ui.listed(rows, "No albums"))


def _new_album(session: Session) -> Page:
    return ui.form("New album", [ui.entry("Name", "name")], ui.submit("Save", do("photos_create_album", "Saved")))


def _share(session: Session, id: str) -> Page:
    share = ui.submit("Share", do("photos_share_album", "Shared", album_id=id), ui.with_lists("people"))
    return ui.form("Share album", [ui.entry("People", "people", hint="Email addresses, with commas between")], share)


def _sharing(session: Session, album: Json) -> str:
    return f"Shared with {', '.join(map(session.name_of, album['shared_with']))}" if album["shared_with"] else "Private"


_TABS: dict[str, View] = {"Library": start, "Albums": _albums}
