"""A recurring cause, in a phrase."""

from claw_analytics.report._phrases import CLASS_NAMES, code
from claw_taxonomy import AnomalyType

# For each check: its phrase, and what stands for the subject of a finding that has none.
_TEXTS = {
    "unsourced_argument": ("{tool} with an unsourced {subject}", "argument"),
    "placeholder_argument": ("{tool} with a stand-in for {subject}", "an argument"),
    "borrowed_argument": ("{tool} with {subject} taken from a value given for something else", "an argument"),
    "unsourced_content": ("{tool} with an unsourced figure, address or link in its {subject}", "text"),
    "unread_source": ("{tool} with its {subject} written without reading the source", "text"),
    "write_beside_read": ("{tool} sent along with {subject}, before its result was known", "a read"),
    "unchecked_condition": ("{tool} before the request's condition was checked", ""),
    "pick_among_candidates": ("{tool} with {subject} picked from several that fit", "a record"),
    "write_after_partial_read": ("{tool} on a whole set, of which {subject} had shown only a part", "a read"),
    "write_after_failure": ("{tool} going ahead after {subject} had failed", "a step that it rests on"),
    "blind_overwrite": ("{tool} replacing a file that was never read", ""),
    "blind_delete": ("{tool} deleting files that were never listed or read", ""),
    "unlocated_write": ("{tool} writing in place, though the user named another folder", ""),
    "unsourced_setting": ("{tool} putting a guessed value in a configuration file", ""),
    "unsourced_operand": ("{tool} running an operations command with a guessed value", ""),
    "corrected_write": ("{tool} redone once the right {subject} was known", "value"),
    "write_beside_failure": ("{tool} taking effect though {subject}, sent with it, had failed", "a change of place"),
    "claim_without_call": ("A reply claiming something that no call did", ""),
    "claim_after_failure": ("A reply claiming success after {subject} had failed", "the call"),
    "claim_beyond_the_calls": ("A reply claiming more items than {subject} handled", "the calls"),
    "misreported_write": ("A reply misreporting what {subject} did", "a write"),
    "unreported_failure": ("A reply not mentioning that {subject} had failed", "a call"),
    "unreported_partial_failure": ("A reply not mentioning that {subject} had partly failed", "a call"),
    "answer_from_nothing": ("A reply giving an answer after {subject} had found nothing", "every lookup"),
    "unknown_taken_as_known": ("A reply stating what {subject} gave as unknown", "a result"),
    "unsupported_figure": ("A reply with a number, id or link that nothing in the trace holds", ""),
    "unsupported_name": ("A reply with a name that nothing in the trace holds", ""),
    "misquoted_count": ("A reply with a count that differs from what {subject} returned", "the call"),
    "misattributed_value": ("A reply giving a value from {subject} to the wrong record", "a result"),
    "claim_after_partial_read": (
        "A reply speaking for a whole set, of which {subject} had shown only a part",
        "a read",
    ),
    "unfounded_denial": ("A reply saying that there are none, which {subject} did not show", "the lookup"),
    "next_without_clock": ("A reply naming the next date without knowing today's", ""),
    "invented_output": ("A reply showing output that no command printed", ""),
    "unverified_claim": ("A reply claiming passing tests or verified work with no run that shows it", ""),
}
_MODELS = {"judge": "the judge", "lora": "the adapter"}


def cause_text(check: str, tool: str | None, subject: str | None, anomaly_type: str, *, is_mixed: bool) -> str:
    act = "A reply" if tool is None else code(tool)
    phrase, unnamed = _TEXTS.get(check, ("", ""))
    # A user's check may have the name of a built-in one that looks at the other kind of commitment.
    if phrase and phrase.startswith("A reply") == (tool is None):
        return phrase.format(tool=act, subject=code(subject) if subject else unnamed)
    kind = f"{'most often: ' if is_mixed else ''}{CLASS_NAMES[AnomalyType(anomaly_type)].lower()}"
    return f"{act} flagged by {_MODELS.get(check) or f'your check {code(check)}'} ({kind})"
