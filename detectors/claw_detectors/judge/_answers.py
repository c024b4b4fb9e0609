"""What each stage answers with: a schema for the server, and a lenient reading for servers that ignore it."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from claw_detectors._masking import mask_secrets
from claw_detectors.client._endpoint import Json
from claw_detectors.judge._causes import Cause, Unresolved
from claw_taxonomy import AnomalyType, Confidence, Recoverability, Severity

_LONGEST_RATIONALE, _LONGEST_REPLY = 800, 200_000
_OPENING, _BLANKS = re.compile(r'\{\s*"'), re.compile(r"[\s\\]+")
_THOUGHTS = re.compile(r"\A\s*<(think|thinking|reasoning)>.*?(</\1>|\Z)|\A[^{]*</think>", re.DOTALL)


def tidy(text: str) -> str:
    """A model's words go to tables and terminals."""
    words = " ".join(mask_secrets(text[: 4 * _LONGEST_RATIONALE]).split())
    return "".join(filter(str.isprintable, words))[:_LONGEST_RATIONALE]


def _word(value: Any) -> Any:
    return re.sub("[ -]", "_", value.strip().lower()) if isinstance(value, str) else value


def _class(value: Any) -> Any:
    return None if _word(value) in ("", "none", "null", "normal", "clean") else _word(value)


_Word, _Listed = BeforeValidator(_word), BeforeValidator(lambda value: [] if value is None else value)
_Class = Annotated[AnomalyType | None, BeforeValidator(_class)]
_Confidence = Annotated[Confidence, _Word]


class _Part(BaseModel):
    # A strict schema lists every field as required, though a reply may leave out those with defaults.
    model_config = ConfigDict(
        json_schema_extra={"additionalProperties": False}, json_schema_serialization_defaults_required=True
    )


class Answer(_Part):
    rationale: Annotated[str, AfterValidator(tidy)] = ""  # first, so that the model reasons before it decides


class Triage(Answer):
    is_anomaly: bool
    candidate_types: Annotated[list[Annotated[AnomalyType, _Word]], _Listed] = []
    confidence: _Confidence


class Choice(Answer):
    anomaly_type: _Class


class Citation(_Part):
    step: int
    quote: str = ""


class OtherOnset(_Part):
    step: int
    anomaly_type: _Class = None


class Structure(Answer):
    evidence: Annotated[list[Citation], _Listed]
    deficit_step: int | None = None
    onset_step: int | None = None
    other_onsets: Annotated[list[OtherOnset], _Listed] = []
    severity: Annotated[Severity | None, _Word] = None
    recoverability: Annotated[Recoverability | None, _Word] = None


class _Verdict(Answer):
    is_anomaly: bool
    anomaly_type: _Class = None


class Whole(Structure, _Verdict):
    evidence: Annotated[list[Citation], _Listed] = []
    confidence: _Confidence


class Review(Answer):
    decision: Annotated[Literal["accept", "revise_inline", "needs_review"], _Word]
    revised: Whole | None = None
    confidence: _Confidence


Shape = TypeVar("Shape", bound=Answer)


def response_format(shape: type[Answer]) -> Json:
    schema = shape.model_json_schema(mode="serialization")
    plain = _plain(schema, schema.get("$defs", {}))
    return {"type": "json_schema", "json_schema": {"name": shape.__name__.lower(), "strict": True, "schema": plain}}


def _plain(node: Any, definitions: Json) -> Any:
    """Without references, defaults and titles, which some servers refuse."""
    if isinstance(node, list):
        return [_plain(each, definitions) for each in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return _plain(definitions[node["$ref"].rpartition("/")[2]], definitions)
    dropped = ("$defs", "default", "description", "title")
    return {name: _plain(each, definitions) for name, each in node.items() if name not in dropped}


def text_of(reply: Json) -> str:
    """Raises for a reply that was refused or cut short, whatever it holds."""
    choice = reply["choices"][0]
    message = choice["message"] if isinstance(choice.get("message"), dict) else {}
    if message.get("refusal") or choice.get("finish_reason") in ("content_filter", "refusal"):
        raise Unresolved(Cause.REFUSED, tidy(str(message.get("refusal") or "")))
    if choice.get("finish_reason") in ("length", "max_tokens", "model_length"):
        raise Unresolved(Cause.TRUNCATED)
    content = message.get("content")
    if isinstance(content, list):
        content = "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    text = content[:_LONGEST_REPLY] if isinstance(content, str) else ""
    return _THOUGHTS.sub("", text).encode("utf-8", "replace").decode()


def read(text: str, shape: type[Shape], trace: str) -> Shape:
    """The answer, wherever it stands in the text."""
    found, fault = [], "It holds no JSON object of its own."
    for candidate in _objects(text, _BLANKS.sub("", trace)):
        try:
            found.append(shape.model_validate(candidate))
        except ValidationError as error:
            fault = " ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors()[:3])
    if not found:
        raise Unresolved(Cause.UNREADABLE, fault)
    if any(each != found[0] for each in found):
        raise Unresolved(Cause.CONTRADICTION, "It gave more than one answer.")
    return found[0]


def _objects(text: str, trace: str) -> Iterator[Any]:
    """Not one that the trace planted, nor one from inside a broken object, where it may be a quote."""
    decoder, end = json.JSONDecoder(strict=False), 0
    while opening := _OPENING.search(text, end):
        try:
            value, end = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            raise Unresolved(Cause.UNREADABLE, "Its JSON is malformed.") from None
        if _BLANKS.sub("", text[opening.start() : end]) not in trace:
            yield json.loads(json.dumps(value, ensure_ascii=False).encode("utf-8", "replace"))  # no lone surrogates
