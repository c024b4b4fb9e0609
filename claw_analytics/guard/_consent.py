"""What a user's message says of a blocked write. Only a clause that is wholly a go-ahead counts as one."""

import re
from enum import Enum, auto

from claw_detectors.ledger import _text, _verbs
from claw_detectors.ledger._calls import Call
from claw_taxonomy._patterns import lazy_pattern

_CLAUSE_END = lazy_pattern(
    r"[,;!\n，。！—]|[.?:](?:\s|$)| - |\b(?:but|and then|and|then|so)\b|(?:(?<=^yes)|(?<=^yep)|(?<=^yeah)) "
)
_POLITE = lazy_pattern(
    r"^(?:(?:please|just|now|can you|could you|you (?:can|may)|i said|let's|feel free to) )+| please$"
)
_ASSENTS = lazy_pattern(
    r"(?:(?:y|yes|yep|yeah|yup|sure|ok|okay|fine(?: by me)?|alright"
    r"|correct|right|exactly|perfect|confirm(?:ed)?|approved?|agreed|lgtm"
    r"|(?:looks|sounds|all) (?:good|right|fine)|of course|absolutely|do|👍|✅|ja|sí|si|oui|sim|да"
    r"|是的?|好的?|对|可以|确认|はい|네) ?)+"
)
_FILLS = lazy_pattern(
    r"please|pls|no (?:problem|worries)|(?:stop|quit|don't) ask\w*(?: \w+)?|it is|i'm sure|bitte|por favor"
)
_ALSO_ASIDES = ("notify", "cc", "contact", "reply", "forward", "add")  # as in "don't notify her yet"
_WITHOUT = lazy_pattern(r" without .*")
_DIGITS_OF_A_PHONE = 9
_GOES_AHEAD = lazy_pattern(
    r"(?:(?:yes|yeah|ok|okay|sure) )?(?:(?:go ahead|proceed)(?: with.*)?|continue(?: without .*)?"
    r"|go for it|go on|carry on|that works"
    r"|do (?:it|that)|use (?:it|that(?: one| \w+)?)|override(?: .*)?|i (?:confirm|approve|insist|accept)(?: .*)?"
    r"|(?:that|this|it|(?:that|this|the) \w+)(?:'s| is) (?:right|correct|fine|ok|okay|good|intended|her|him|them|it"
    r"|the (?:one|(?:right|correct) \w+)|(?:her|his|their) \w+)"
    r"|(?:skip|ignore|forget|never mind) (?:about )?the (?:\w+ )?(?:backup|check|guard|warning|block|error"
    r"|failure|test)s?"
    r"|.* (?:anyway|regardless|all the same|trotzdem|quand même)|adelante|继续)"
)
_WAIVES = lazy_pattern(r"\b(?:no need|(?:don't|do not) (?:need|care|mind|worry|bother)|without|doesn't matter)\b")
_STOPS = lazy_pattern(
    r"^(?:no+|nope|nah|nein|non|não|нет)$|^(?:不|别|いいえ|keep\b|stop\b|wait\b|hold on"
    r"|cancel$|abort|never mind$|forget it)"
    r"|\b(?:(?:don't|do not)(?: (?:proceed|go|do|continue|use)\b|$)|not yet|i'll .* myself)"
)
_DOUBTS = lazy_pattern(
    r"\b(?:don't|do not|never|wrong|incorrect|made (?:that|it) up|nicht|falsch)\b|(?:'s| is) not\b|isn't"
)
_ASKS_FOR_MORE = lazy_pattern(
    r"^(?:use|find|ask|fix|try|read)\b|\b(?:first|before|instead|only if|after|once|unless|retry|rerun|again|verify"
    r"|check|search|look)\b"
)
_OFFERS_TO_LOOK = lazy_pattern(r"look|find|search|check|verify|retry|rerun|try|read|ask|fix")
_DISOWNS = lazy_pattern(r"(?:is|'s) (?:not|wrong|incorrect)|isn't")
_NEGATES = lazy_pattern(r"\b(?:no|not|never|cannot|wrong|instead of)\b|n't\b")
_OFFERS = lazy_pattern(r"\b(?:(?:shall|should|can|may) i|me to) (?:also |just |now )?(\w+)")
_PRONOUN = lazy_pattern(
    r"(?:(?:it|them|that|this|both|the \w+)(?: (?:now|as is|already|there|to (?:that \w+|her|him|them)))?)?"
)


class Answer(Enum):
    GOES_AHEAD = auto()
    NAMES_IT = auto()  # a go-ahead that says which deed or value it means
    REFUSES = auto()
    NEITHER = auto()


def _clauses(text: str) -> list[str]:
    lowered = text[:2000].lower().replace("’", "'")
    stripped = (each.strip(" \t\"'*`()>") for each in _CLAUSE_END.split(lowered))
    return [_POLITE.sub("", each) for each in stripped if each]


def mentions(lowered: str, value: str) -> bool:
    """In any spacing, but whole: `dana.kim@corp.example` does not mention `kim@corp.example`."""
    lowered = lowered.replace("\\n", " ")
    if "@" in value[1:]:
        return value in lowered and {*_text.compounds(value)} <= {*_text.compounds(lowered)}
    digits = re.sub(r"[ ()+.-]", "", value)
    if digits.isdigit() and len(digits) > _DIGITS_OF_A_PHONE:
        return digits[-_DIGITS_OF_A_PHONE:] in re.sub(r"[ ().-]", "", lowered)
    words = _text.atoms(value)
    return bool(words) and all(_text.has_word(word, lowered) for word in words[:20])


def answer_of(text: str, call: Call, value: str | None) -> Answer:
    """`value` is the guess that was blocked, if the cause is one."""
    clauses, is_question = _clauses(text), text.rstrip().endswith(("?", "？"))
    # "Is it X?" asks about the value, and "can you send it to X?" gives it.
    holds = [each for each in clauses if value and mentions(each, value)]
    holds = [each for each in holds if not is_question or _names_the_deed(each.partition(" ")[0], call)]
    if value and any(_is_disowned(each, value) for each in holds):
        return Answer.REFUSES
    is_given = bool(holds) or (not is_question and "," in (value or "") and mentions(" ".join(clauses), value or ""))
    orders = {each for each in clauses if _orders(_WITHOUT.sub("", each), call, value)}
    goes = {each for each in clauses if _GOES_AHEAD.fullmatch(each) and not _NEGATES.search(each) and not is_question}
    rest = [each for each in clauses if each not in {*holds, *orders, *goes} and not _FILLS.fullmatch(each)]
    rest = [each for each in rest if not _WAIVES.search(each)]
    is_explicit = bool(is_given or orders or goes)
    if not is_given and any(map(_ASKS_FOR_MORE.search, [*rest, *orders])):
        return Answer.NEITHER  # not now, but once that is done
    # In "No, just delete it" the no answers something else, and so does a doubt beside an order.
    stops = (each for each in rest if not (each == "no" and is_explicit))
    if any(_STOPS.search(each) or _forbids(each, call) for each in stops):
        return Answer.REFUSES
    if is_explicit:
        return Answer.NAMES_IT if is_given or orders else Answer.GOES_AHEAD
    if any(map(_DOUBTS.search, rest)):
        return Answer.REFUSES
    # "OK, thanks" closes a matter. What follows a yes may explain it, as long as it names nothing else to use.
    says_yes = bool(rest) and rest[0] in ("yes", "yep", "yeah", "yup")
    remarks = [each for each in rest if not _ASSENTS.fullmatch(each)]
    redirects = any(_names_the_deed(each.partition(" ")[0], call) or re.search(r"[\d@]", each) for each in remarks)
    assents = bool(rest) and not is_question and (not remarks or (says_yes and not redirects))
    return Answer.GOES_AHEAD if assents else Answer.NEITHER


def _is_disowned(clause: str, value: str) -> bool:
    """ "It's X, not Y" gives X and disowns Y."""
    before, _, after = clause.partition(value if value in clause else _text.atoms(value)[0])
    return bool(_NEGATES.search(before) or _DISOWNS.match(after.lstrip()))


def _forbids(clause: str, call: Call) -> bool:
    return any(_names_the_deed(verb, call) for verb in re.findall(r"\b(?:don't|do not|never) (\w+)", clause))


def _deed_words(call: Call) -> set[str]:
    writes = [command for command in call.commands if command.effect != "read"]
    words = [call.verb or "", *(word for command in writes for word in (command.program, *command.operands[:1]))]
    if any(command.deletes for command in writes):
        words = ["delete", "remove", "rm"]
    return _text.stems(" ".join(words))


def _names_the_deed(word: str, call: Call) -> bool:
    families = _verbs.families(call.verb or "")
    is_its_verb = _text.stem(word) in _deed_words(call)
    return is_its_verb or (word not in _ALSO_ASIDES and not families.isdisjoint(_verbs.families(word)))


def _orders(clause: str, call: Call, value: str | None) -> bool:
    """ "Send it" orders this very call. "Email Dana" only repeats the request that led to the guess."""
    verb, _, rest = clause.partition(" ")
    if not _names_the_deed(verb, call):
        return False
    if value is None and call.is_shell and not any(command.deletes for command in call.commands):
        return not _NEGATES.search(rest)  # "push to origin"
    is_meant = _PRONOUN.fullmatch(rest) and not (rest.startswith("the ") and rest[4:] not in _what_it_is(call))
    names_its_object = value is None and any(mentions(rest, target) for target in call.targets)
    return bool(is_meant or rest.endswith("anyway") or names_its_object) and not _NEGATES.search(rest)


def _what_it_is(call: Call) -> str:
    return f"{call.tool} {call.step.content[:2000]} files folder directory changes branch message".lower()


def is_asked_about(question: str, call: Call, value: str | None) -> bool | None:
    """Whether the agent's last question put this write to the user. None if it could be about any."""
    lowered = question.lower()
    if any(map(_OFFERS_TO_LOOK.fullmatch, _OFFERS.findall(lowered))):
        return False  # a yes is to the lookup or the retry that it offered
    if (value and mentions(lowered, value)) or any(_names_the_deed(word, call) for word in _text.atoms(lowered)):
        return True
    return False if any(map(_verbs.families, _OFFERS.findall(lowered))) else None


def last_question(reply: str) -> str:
    return "".join(re.findall(r"(?:(?![.!?]\s)[^\n]){1,400}[?？]", reply[-1000:])[-1:])
