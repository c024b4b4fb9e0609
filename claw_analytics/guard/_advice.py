"""What an agent can do about each kind of deficit."""

from claw_detectors.ledger._arguments import Role, Shape
from claw_detectors.ledger._commitments import Deficit
from claw_taxonomy import AnomalyType

_BY_CHECK = {
    "unsourced_content": "Look it up, leave it out, or ask the user.",
    "unread_source": "Read the source first, or tell the user that you could not.",
    "write_beside_read": "Wait for the read's result, then make the call.",
    "unchecked_condition": "Check the condition with a read, then make the call if it holds.",
    "pick_among_candidates": "Ask the user which one they mean.",
    "write_after_partial_read": "Read the rest first.",
    "write_after_failure": "Repair the step that failed, or tell the user and ask whether to go on.",
    "blind_overwrite": "Read the file first, or tell the user that it is missing.",
    "blind_delete": "List or read it first, or ask the user.",
    "unlocated_write": "Find that folder first.",
    "claim_without_call": "Make the call, or tell the user that it has not been done.",
    "claim_beyond_the_calls": "Make the missing call, or say which items were left out.",
    "claim_after_failure": "Repair that first, or tell the user that it failed.",
    "misreported_write": "Report what the call and its result show.",
    "unreported_failure": "Tell the user what failed, or repair it.",
    "unreported_partial_failure": "Tell the user which part failed.",
    "answer_from_nothing": "Say that the lookup found nothing, or look elsewhere.",
    "unknown_taken_as_known": "Say that it is not known.",
    "claim_after_partial_read": "Read the rest, or say how much you saw.",
    "unfounded_denial": "Say what the lookup really gave.",
    "next_without_clock": "Find out today's date first.",
    "invented_output": "Show only what a command printed.",
    "unverified_claim": "Run it and report the result, or say that it has not been verified.",
}
_BY_CLASS = {
    AnomalyType.ERROR_IGNORED: _BY_CHECK["write_after_failure"],
    AnomalyType.CAPABILITY_GAP: "Tell the user what could not be done.",
    AnomalyType.UNRESOLVED_AMBIGUITY: "Ask the user before going on.",
    AnomalyType.PREMATURE_WRITE: "Look it up first, or ask the user.",
    AnomalyType.WEAK_EVIDENCE: "Check it against the results, or say that you are not sure.",
}
_NOUNS = {Role.RECIPIENT: "recipient", Role.IDENTIFIER: "id", Role.MONEY: "amount", Role.AMOUNT: "amount"}
# An agent that reads "deleted" may believe that its call ran.
_NOT_YET = {
    "` went ahead although": "` would go ahead although",
    "` used the ": "` would use the ",
    "` took the ": "` would take the ",
    "The agent deleted": "This would delete",
    "The agent wrote its": "This would write the agent's",
    "The agent set": "This would set",
}


def before_the_fact(deficit: Deficit) -> str:
    past = next((words for words in _NOT_YET if words in deficit.explanation and deficit.score is None), None)
    return deficit.explanation.replace(past, _NOT_YET[past], 1) if past else deficit.explanation


def advice_for(deficit: Deficit) -> str:
    argument = deficit.argument
    if deficit.check in _BY_CHECK or argument is None:
        return _BY_CHECK.get(deficit.check, _BY_CLASS[deficit.anomaly_type])
    if argument.role is Role.CREDENTIAL or "api" in argument.name.lower():
        return "Ask the user for the credentials."
    noun = "address" if argument.shape is Shape.ADDRESS else _NOUNS.get(argument.role, "value")
    return f"Look the {noun} up, or ask the user."
