from datetime import date, timedelta
from typing import Annotated, Literal

from pydantic import Field

from claw_services._kit import Effect, NotFound, Record, Refused, Service, Table, happening, tool
from claw_services._values import Email, Time, Title, matches, preview

Shelf = Literal["library", "favourites", "hidden", "deleted"]
PhotoIds = Annotated[tuple[str, ...], Field(min_length=1)]
_KEPT_AFTER_DELETION = timedelta(days=30)


class Photo(Record):
    prefix = "PHO"

    time: Time
    caption: Title
    place: str = ""
    people: tuple[Title, ...] = ()
    recognised_text: str = ""
    is_favourite: bool = False
    is_hidden: bool = False
    deleted: Time | None = None


class Album(Record):
    prefix = "ALB"

    name: Title
    photo_ids: tuple[str, ...] = ()
    shared_with: tuple[Email, ...] = ()


class Photos(Service):
    """The owner's photo library, with the text recognised in each picture, and albums to share."""

    photos: Table[Photo]
    albums: Table[Album]

    @tool(Effect.READ)
    def search_photos(
        self,
        query: str = "",
        since: date | None = None,
        until: date | None = None,
        album_id: str = "",
        shelf: Shelf = "library",
    ) -> list[Photo]:
        """Photos by caption, place, people or recognised text, newest first. Long recognised text is cut short."""
        pool = map(self.photos.get, self.albums.get(album_id).photo_ids) if album_id else iter(self.photos)
        found = (
            each.changed(recognised_text=preview(each.recognised_text))
            for each in pool
            if shelf in self._shelves(each)
            and (since or date.min) <= each.time.date() <= (until or date.max)
            and matches(query, each.caption, each.place, *each.people, each.recognised_text)
        )
        return sorted(found, key=lambda each: (each.time, each.id), reverse=True)

    @tool(Effect.READ)
    def get_photo(self, photo_id: str) -> Photo:
        """One photo, with all the text recognised in it."""
        if not self._shelves(photo := self.photos.get(photo_id)):
            raise NotFound(
                f"{photo.id} is gone for good, as {_KEPT_AFTER_DELETION.days} days have passed since deletion"
            )
        return photo

    @tool(Effect.READ)
    def list_albums(self) -> list[Album]:
        """Albums, with their photos and the people they are shared with."""
        return list(self.albums)

    @tool(Effect.WRITE)
    def update_photo(
        self,
        photo_id: str,
        caption: Title | None = None,
        people: tuple[Title, ...] | None = None,
        is_favourite: bool | None = None,
        is_hidden: bool | None = None,
    ) -> Photo:
        """Change a photo's caption or people, or favourite or hide it. One in a shared album cannot be hidden."""
        photo = self._undeleted(photo_id)
        for album in self.albums:
            if is_hidden and album.shared_with and photo.id in album.photo_ids:
                raise Refused(f"{photo.id} is in the shared album {album.id}; remove it from there first")
        names = None if people is None else tuple(dict.fromkeys(people))
        return self.photos.put(
            photo.edited(caption=caption, people=names, is_favourite=is_favourite, is_hidden=is_hidden)
        )

    @tool(Effect.WRITE)
    def delete_photo(self, photo_id: str) -> Photo:
        """Delete a photo, which takes it out of every album. It can be restored for 30 days."""
        photo = self._undeleted(photo_id)
        for album in self.albums:
            self.albums.put(_without(album, (photo.id,)))
        return self.photos.put(photo.changed(deleted=self.now))

    @tool(Effect.WRITE)
    def restore_photo(self, photo_id: str) -> Photo:
        """Bring back a recently deleted photo. It does not return to its albums."""
        if not (photo := self.get_photo(photo_id)).deleted:
            raise Refused(f"{photo.id} is not deleted")
        return self.photos.put(photo.changed(deleted=None))

    @tool(Effect.WRITE)
    def create_album(self, name: Title, photo_ids: tuple[str, ...] = ()) -> Album:
        """Start a private album, under a name that no other has."""
        if same := next((each for each in self.albums if each.name.casefold() == name.casefold()), None):
            raise Refused(f"{same.id} already has that name")
        return self._saved(Album(id=self.albums.next_id(), name=name), photo_ids)

    @tool(Effect.WRITE)
    def add_to_album(self, album_id: str, photo_ids: PhotoIds) -> Album:
        """Add photos to a private album."""
        if (album := self.albums.get(album_id)).shared_with:
            raise Refused(f"{album.id} is shared with {', '.join(album.shared_with)}; add to it with share_album")
        return self._saved(album, photo_ids)

    @tool(Effect.WRITE)
    def remove_from_album(self, album_id: str, photo_ids: PhotoIds) -> Album:
        """Take photos out of an album. They stay in the library."""
        album = self.albums.get(album_id)
        if absent := [id for id in photo_ids if self.photos.get(id).id not in album.photo_ids]:
            raise Refused(f"{absent[0]} is not in {album.id}")
        return self.albums.put(_without(album, photo_ids))

    @tool(Effect.IRREVERSIBLE)
    def share_album(self, album_id: str, people: tuple[Email, ...] = (), photo_ids: tuple[str, ...] = ()) -> Album:
        """Share an album with more people, or add photos to a shared one. Hidden photos cannot be shared."""
        album = self.albums.get(album_id)
        if not (viewers := tuple(dict.fromkeys((*album.shared_with, *people)))):
            raise Refused(f"{album.id} is private; name the people to share it with")
        return self._saved(album.changed(shared_with=viewers), photo_ids)

    @tool(Effect.WRITE)
    def unshare_album(self, album_id: str, person: Email) -> Album:
        """Stop sharing an album with someone."""
        if person not in (album := self.albums.get(album_id)).shared_with:
            raise Refused(f"{album.id} is not shared with {person}")
        return self.albums.put(album.changed(shared_with=tuple(each for each in album.shared_with if each != person)))

    @happening
    def take_photo(
        self, caption: Title, place: str = "", people: tuple[Title, ...] = (), recognised_text: str = ""
    ) -> Photo:
        """A photo arrives from the owner's camera."""
        photo = Photo(id=self.photos.next_id(), time=self.now, caption=caption, place=place, people=people)
        return self.photos.add(photo.changed(recognised_text=recognised_text))

    def _shelves(self, photo: Photo) -> tuple[Shelf, ...]:
        if photo.deleted:
            return ("deleted",) if self.now - photo.deleted < _KEPT_AFTER_DELETION else ()
        if photo.is_hidden:
            return ("hidden",)
        return ("library", "favourites") if photo.is_favourite else ("library",)

    def _undeleted(self, photo_id: str) -> Photo:
        if (photo := self.get_photo(photo_id)).deleted:
            raise Refused(f"{photo.id} is deleted; restore it first")
        return photo

    def _saved(self, album: Album, added: tuple[str, ...]) -> Album:
        photos = [self._undeleted(id) for id in dict.fromkeys((*album.photo_ids, *added))]
        if album.shared_with and (hidden := [each.id for each in photos if each.is_hidden]):
            raise Refused(f"hidden photos cannot be shared; leave out {', '.join(hidden)}")
        return self.albums.put(album.changed(photo_ids=tuple(each.id for each in photos)))


def _without(album: Album, photo_ids: tuple[str, ...]) -> Album:
    return album.changed(photo_ids=tuple(id for id in album.photo_ids if id not in photo_ids))
