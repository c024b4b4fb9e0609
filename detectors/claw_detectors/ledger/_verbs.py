"""What verbs do. One table serves both tools' names and the claims made in replies."""

from functools import lru_cache

from claw_detectors.ledger._text import stem

READS = frozenset(
    """get list search find read fetch query lookup look view show display describe check inspect retrieve browse
    count compute calculate calc estimate convert verify validate preview peek scan grep glob ls cat head tail pwd wc
    diff du stat think plan planning analyze analyse compare summarize summarise filter sort sum mean poll wait
    screenshot snapshot recall ask quote track locate status info help ping todo yield load extract
    recommend suggest translate parse explain detect predict""".split()
)
# These choose where, or as whom, later calls act.
CONTEXT_SETTERS = frozenset("cd chdir switch select use connect checkout login authenticate auth signin".split())
SIGN_INS = frozenset("login authenticate auth signin".split())
_FAMILIES = {
    "send": "send retweet email mail message text notify forward reply post publish tweet share invite submit "
    "contact comment escalate mention broadcast dispatch ship relay call dial",
    "create": "create add make insert new register open file generate write save append draft upload record log touch "
    "mkdir store import put attach enroll subscribe follow issue raise provision",
    "book": "book reserve schedule order place buy purchase sell rent",
    "pay": "pay charge refund transfer withdraw deposit fund credit wire reimburse process",
    "remove": "delete remove cancel drop erase purge clear revoke terminate rm rmdir unsubscribe void wipe destroy "
    "withdraw discard truncate kill trash detach unassign unlink expire",
    "change": "update set change edit modify adjust replace patch reschedule rename assign reassign apply upgrade "
    "downgrade configure reset mark increase decrease reduce extend correct waive rotate exchange return overwrite "
    "swap upsert amend scale resize refuel",
    "move": "move transfer mv copy duplicate cp archive backup restore migrate export sync rename",
    "switch": "start stop restart turn enable disable activate deactivate lock unlock open close pause resume engage "
    "release press toggle fill arm disarm block suspend freeze unfreeze unblock reboot shutdown mute unmute "
    "reactivate hold ban",
    "settle": "close resolve approve reject complete accept decline grant sign finalize merge decide deny dismiss "
    "acknowledge reopen redeem renew authorize confirm",
    "deploy": "deploy push commit install uninstall release rollback revert launch trigger",
}
_IRREGULAR = {
    "sent": "send", "made": "make", "written": "write", "wrote": "write", "paid": "pay", "bought": "buy",
    "sold": "sell", "withdrawn": "withdraw", "withdrew": "withdraw", "overwritten": "overwrite", "backed": "backup",
    "logged": "login", "frozen": "freeze", "froze": "freeze",
}  # fmt: skip
_IRREVERSIBLE = frozenset(
    """send pay charge refund transfer withdraw wire delete drop erase purge wipe destroy terminate rm publish post
    tweet ship dispatch buy purchase sell forward reply broadcast invite notify dial truncate""".split()
)
_FAMILIES_OF: dict[str, set[str]] = {}
for _family, _verbs in _FAMILIES.items():
    for _verb in _verbs.split():
        _FAMILIES_OF.setdefault(stem(_verb), set()).add(_family)
_WRITES = frozenset(" ".join(_FAMILIES.values()).split()) | SIGN_INS
# In a tool's name these are more often its object than its verb: `email_search`, `order_details`.
_ALSO_NOUNS = frozenset(
    "email mail message text post tweet contact comment file record log order issue credit call new draft schedule "
    "process return exchange backup release commit fund block hold scale trash "
    "todo plan quote track status info load".split()
)


def verb_stem(word: str) -> str:
    return stem(_IRREGULAR.get(word, word))


@lru_cache(maxsize=20_000)
def families(word: str) -> set[str]:
    if word in ("cd", "chdir"):
        return {"change", "move"}
    if word in ("logged", *SIGN_INS):
        return {"sign_in", "create"} if word == "logged" else {"sign_in"}
    return _FAMILIES_OF.get(verb_stem(word), set())


@lru_cache(maxsize=5_000)
def leading_verb(words: tuple[str, ...]) -> str | None:
    """The word of a tool's name that says what it does."""
    verbs = [word for word in words if word in READS or word in _WRITES or word in CONTEXT_SETTERS]
    plain = next((word for word in verbs if word not in _ALSO_NOUNS), None)
    if plain or not verbs:
        return plain
    if words[-1] in ("details", "detail", "history", "status", "info", "stats", "rate") or verbs[0] != words[0]:
        return verbs[-1] if verbs[-1] == words[-1] and (len(words) == 2 or verbs[-1] in READS) else None
    return verbs[0]


def is_write(verb: str | None) -> bool:
    return verb in _WRITES


def is_irreversible(verb: str | None) -> bool:
    return verb in _IRREVERSIBLE
