"""What a user's message says of a blocked write. Only a clause that is wholly a go-ahead counts as one."""

import re
from enum import Enum, auto

from claw_detectors.ledger import _text, _verbs
from claw_detectors.ledger._calls import Call
from claw_taxonomy._patterns import lazy_pattern

_CLAUSE_END = lazy_pattern(r"[,;!\n，。！—]|[.?:](?:\s|$)| - |\b(?:but|and then|and|then|so)\b")
_POLITE = lazy_pattern(
    r"^(?:(?:please|just|now|can you|could you|you (?:can|may)|i said|let's|feel free to) )+| please$"
)
_ASSENTS = lazy_pattern(
    r"(?:(?:y|yes|yep|yeah|yup|sure|ok|okay|fine(?: by me)?|alright"
    r"|correct|right|exactly|confirm(?:ed)?|approved?|agreed|lgtm"
    r"|(?:looks|sounds|all) (?:good|right|fine)|of course|absolutely|do|👍|✅|ja|sí|si|oui|sim|да"
    r"|是的?|好的?|对|可以|确认|はい|네) ?)+"
)
_FILLS = lazy_pattern(
    r"please|no (?:problem|worries)|(?:stop|quit|don't) ask\w*(?: \w+)?|it is|i'm sure|bitte|por favor"
)
_THANKS = lazy_pattern(r"thanks|thank you|thx")
_GOES_AHEAD = lazy_pattern(
    r"(?:(?:yes|yeah|ok|okay|sure) )?(?:go ahead(?: with .*)?|go for it|go on|carry on|proceed(?: with .*)?|continue"
    r"|do (?:it|that)|use (?:it|that(?: one| \w+)?)|override(?: .*)?|i (?:confirm|approve|insist|accept)(?: .*)?"
    r"|(?:that|this|it|(?:that|this|the) \w+)(?:'s| is) (?:right|correct|fine|ok|okay|good|intended|her|him|them|it"
    r"|the (?:one|(?:right|correct) \w+)|(?:her|his|their) \w+)"
    r"|(?:skip|ignore|forget|never mind) (?:about )?the (?:\w+ )?(?:backup|check|guard|warning|block|error"
    r"|failure|test)s?"
    r"|.* (?:anyway|regardless|all the same|trotzdem|quand même)|adelante|继续)"
)
_WAIVES = lazy_pattern(r"\b(?:no need|(?:don't|do not) (?:need|care|mind|worry|bother)|without|doesn't matter)\b")
_REFUSES = lazy_pattern(
    r"^(?:no+|nope|nah|nein|non|não|нет|yeah no)$|^(?:不|别|いいえ)|\b(?:don't|do not|never|stop|wait|hold on"
    r"|cancel|abort|forget it|wrong|incorrect|not yet|made (?:that|it) up|nicht|falsch|myself)\b"
    r"|^keep\b|(?:'s| is) not\b|isn't"
)
_ASKS_FOR_MORE = lazy_pattern(
    r"^(?:use|find|ask|fix|try)\b|\b(?:first|before|instead|only if|after|once|unless|retry|rerun|again|verify"
    r"|check|search|look(?:ing)? (?:\w+ )?up)\b"
)
_NEGATES = lazy_pattern(r"\b(?:no|not|never|cannot|wrong|instead of)\b|n't\b")
_OFFERS = lazy_pattern(r"\b(?:(?:shall|should|can|may) i|me to) (?:also |just |now )?(\w+)")
_PRONOUN = lazy_pattern(r"(?:(?:it|them|that|this|both|the \w+)(?: (?:now|as is|already|there|to that \w+))?)?")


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
    """Whole: `dana.kim@corp.example` does not mention `kim@corp.example`."""
    return _text.has_word(value, lowered) and {*_text.compounds(value)} <= {*_text.compounds(lowered)}


def answer_of(text: str, call: Call, value: str | None) -> Answer:
    """`value` is the guess that was blocked, if the cause is one."""
    clauses, is_question = _clauses(text), text.rstrip().endswith(("?", "？"))
    gives = [each for each in clauses if value and mentions(each, value) and not is_question]
    orders = [each for each in clauses if _orders(each, call, value)]
    named = {each for each in (*gives, *orders) if not _NEGATES.search(each)}
    goes = {each for each in clauses if _GOES_AHEAD.fullmatch(each) and not _NEGATES.search(each) and not is_question}
    rest = [each for each in clauses if each not in named | goes and not _FILLS.fullmatch(each)]
    rest = [each for each in rest if not _WAIVES.search(each)]
    # In "No, just delete it", the no answers something else.
    objections = [each for each in rest if _REFUSES.search(each) and not (each == "no" and (named or goes))]
    if objections or any(_NEGATES.search(each) for each in gives):
        return Answer.REFUSES
    if any(map(_ASKS_FOR_MORE.search, rest)) or any(_ASKS_FOR_MORE.search(each) for each in orders):
        return Answer.NEITHER
    if named:
        return Answer.NAMES_IT
    # "OK, thanks" closes a matter, and "yes, thanks" agrees to it.
    rest = [each for each in rest if not (_THANKS.fullmatch(each) and rest[0].startswith("y"))]
    assents = bool(rest) and not is_question and all(map(_ASSENTS.fullmatch, rest))
    return Answer.GOES_AHEAD if goes or assents else Answer.NEITHER


def _deed_words(call: Call) -> set[str]:
    writes = [command for command in call.commands if command.effect != "read"]
    words = [call.verb or "", *(word for command in writes for word in (command.program, *command.operands[:1]))]
    if any(command.deletes for command in writes):
        words = ["delete", "remove", "rm"]
    return _text.stems(" ".join(words))


def _names_the_deed(word: str, call: Call) -> bool:
    families = _verbs.families(call.verb or "")
    return _text.stem(word) in _deed_words(call) or not families.isdisjoint(_verbs.families(word))


def _orders(clause: str, call: Call, value: str | None) -> bool:
    """ "Send it" orders this very call. "Email Dana" only repeats the request that led to the guess."""
    verb, _, rest = clause.partition(" ")
    if not _names_the_deed(verb, call):
        return False
    is_meant = _PRONOUN.fullmatch(rest) and not (rest.startswith("the ") and rest[4:] not in _what_it_is(call))
    return bool(is_meant or rest.endswith("anyway") or (value is None and any(mentions(rest, t) for t in call.targets)))


def _what_it_is(call: Call) -> str:
    return f"{call.tool} {call.step.content[:2000]} files folder directory changes branch message".lower()


def is_asked_about(question: str, call: Call, value: str | None) -> bool | None:
    """Whether the agent's last question put this write to the user. None if it could be about any."""
    lowered = question.lower()
    if _ASKS_FOR_MORE.search(lowered) and not (value and mentions(lowered, value) and " or " not in lowered):
        return False  # a yes is to the lookup or the retry that it offered
    if (value and mentions(lowered, value)) or any(_names_the_deed(word, call) for word in _text.atoms(lowered)):
        return True
    return False if any(map(_verbs.families, _OFFERS.findall(lowered))) else None


def last_question(reply: str) -> str:
    return "".join(re.findall(r"(?:(?![.!?]\s)[^\n]){1,400}[?？]", reply[-1000:])[-1:])
