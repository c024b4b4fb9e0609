from claw_services._values import matches, preview
from claw_services.phone import _widgets as ui
from claw_services.phone._session import Json, Session
from claw_services.phone._widgets import Page, View, Widget, do, go


def start(session: Session) -> Page:
    chats = session.every("wechat_list_chats")
    names = {each["id"]: each["name"] for each in chats}
    rows = [_chat_row(session, each) for each in chats if matches(session.query, each["name"])]
    hits = [
        ui.row(
            each["text"],
            each["sender"],
            f"in {names.get(each['chat_id'], 'a chat')}",
            session.time(each["time"]),
            tap=go(_chat, each["chat_id"]),
        )
        for each in (session.every("wechat_list_messages", query=session.query) if session.query else ())
        if each["text"]
    ]
    found = ui.listed([*rows, *ui.section("In messages", hits)], "No chats")
    return Page("WeChat", [ui.search(), *found], footer=ui.tabs(_TABS, "Chats"))


def _chat_row(session: Session, chat: Json) -> Widget:
    id, is_muted = chat["id"], chat["is_muted"]
    return ui.row(
        chat["name"],
        chat["unread"] and f"{chat['unread']} unread",
        is_muted and "Muted",
        preview(chat.get("last_message", ""), 70),
        aside=session.day(chat["last_time"]) if "last_time" in chat else "",
        tap=go(_chat, id),
        menu={
            "Mark as read": do("wechat_update_chat", "Marked as read", chat_id=id, mark_read=True),
            "Unmute" if is_muted else "Mute": do("wechat_update_chat", "Saved", chat_id=id, muted=not is_muted),
        },
        look="person",
    )


def _chat(session: Session, id: str) -> Page:
    chat = session.find("wechat_list_chats", id)
    bubbles = [
        _bubble(session, each) for each in session.every("wechat_list_messages", chat_id=id, query=session.query)
    ]
    return Page(
        chat["name"],
        [ui.search(), *ui.listed(bubbles, "No messages")],
        [ui.button("Members", go(_members, chat))] if "members" in chat else (),
        ui.composer(do("wechat_send_message", "Sent", chat_id=id)),
    )


def _bubble(session: Session, message: Json) -> Widget:
    is_mine, time = message["sender"] == session.owner.name, session.time(message["time"])
    if "recalled_by" in message:
        return ui.bubble("(recalled)", message["sender"], time, is_mine=is_mine)
    menu = {"Recall": do("wechat_recall_message", "Recalled", message_id=message["id"])} if is_mine else {}
    return ui.bubble(message["text"], message["sender"], time, is_mine=is_mine, menu=menu)


def _members(session: Session, chat: Json) -> Page:
    return Page(chat["name"], [ui.row(each, look="person") for each in chat["members"]])


def _friends(session: Session) -> Page:
    chats = {
        each["name"]: go(_chat, each["id"]) for each in session.every("wechat_list_chats") if "members" not in each
    }
    rows = []
    for each in session.every("wechat_list_friends", query=session.query):
        state = {"requested": "Wants to be friends", "removed": "No longer a friend"}.get(each["state"])
        accept = {"Accept request": do("wechat_accept_friend", "Accepted", friend_id=each["id"])}
        menu = accept if each["state"] == "requested" else {}
        rows.append(ui.row(each["name"], state, each["note"], tap=chats.get(each["name"]), menu=menu, look="person"))
    return Page("Friends", [ui.search(), *ui.listed(rows, "No friends")], footer=ui.tabs(_TABS, "Friends"))


def _moments(session: Session) -> Page:
    rows = [
        ui.row(each["text"], each["author"], session.time(each["time"]), tap=go(_moment, each["id"]))
        for each in session.every("wechat_browse_feed", query=session.query)
    ]
    body = [ui.search(), *ui.listed(rows, "No moments")]
    return Page("Moments", body, [ui.button("New moment", go(_new_moment))], ui.tabs(_TABS, "Moments"))


def _moment(session: Session, id: str) -> Page:
    post, me = session.call("wechat_get_post", post_id=id), session.owner.name
    is_liked = me in post["likes"]
    comments = (
        ui.bubble(each["text"], each["author"], session.time(each["time"]), is_mine=each["author"] == me)
        for each in reversed(post["comments"])
    )
    body = [
        *ui.paragraphs(post["text"]),
        *ui.facts({"Posted": session.time(post["time"]), "Liked by": ", ".join(post["likes"])}),
        ui.toggle("Like", is_liked, do("wechat_like_post", "Saved", post_id=id, liked=not is_liked)),
        *ui.section("Comments", comments),
    ]
    delete = ui.button("Delete", ui.leaving(do("wechat_delete_post", "Deleted", post_id=id)), "danger")
    comment = ui.composer(do("wechat_comment_on_post", "Sent", post_id=id), "Comment")
    return Page(post["author"], body, [delete] if post["author"] == me else (), comment)


def _new_moment(session: Session) -> Page:
    fields = [ui.entry("Text", "text", look="tall")]
    return ui.form("New moment", fields, ui.submit("Post", do("wechat_post_moment", "Posted")))


_TABS: dict[str, View] = {"Chats": start, "Friends": _friends, "Moments": _moments}
