"""The options that choose a detector, for `analyze` and `evaluate`."""

import json
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import claw_analytics as ca
from claw_analytics.remote._url import local_path

if TYPE_CHECKING:
    from claw_detectors._choice import DetectorLike

HELP = "`default`, `judge`, or a folder made by `train`."
Name = Annotated[str, Option(metavar="NAME_OR_FOLDER", help=HELP)]
Model = Annotated[
    str | None, Option(metavar="NAME", help="The judge's model. For an adapter: its base, or its name on the server.")
]
BaseUrl = Annotated[str | None, Option(metavar="URL", help="The OpenAI-compatible server of the judge or adapter.")]
Cascade = Annotated[
    bool, Option("--cascade", help="Let the default detector settle the clear runs, and pass on only the doubtful.")
]
Budget = Annotated[int | None, Option(metavar="TOKENS", min=1, help="Stop asking the judge before this many tokens.")]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="For the judge: an option of `label`, as in one_call=true."),
]
_JUDGE_SETTINGS = ("one_call", "concurrency", "timeout", "retries", "window", "max_windows", "max_tokens", "cache")


def named_values(settings: list[str] | None) -> dict[str, str]:
    pairs = (each.partition("=") for each in settings or ())
    return {name.strip().lower().replace("-", "_"): value.strip() for name, _, value in pairs}


def _for_the_judge(settings: list[str] | None) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, text in named_values(settings).items():
        if name not in _JUDGE_SETTINGS:
            raise ca.InputError(f"the judge has no setting {name!r}; it has: {', '.join(_JUDGE_SETTINGS)}")
        try:
            values[name] = json.loads(text.lower())
        except ValueError:
            values[name] = text
        is_a_switch = name in ("one_call", "cache")
        if type(values[name]) not in ((bool,) if is_a_switch else (int, float)) and not (name == "cache" and text):
            raise ca.InputError(f"{name} is {'true or false' if is_a_switch else 'a number'}, not {text!r}")
        if name == "cache" and type(values[name]) is not bool:
            values[name] = text
    return values


def chosen(
    name: str, model: str | None, base_url: str | None, cascade: bool, budget: int | None, settings: list[str] | None
) -> "DetectorLike":
    from claw_detectors._choice import load_detector
    from claw_detectors.lora._manifest import is_adapter

    detector: DetectorLike
    if (budget is not None or settings) and name != "judge":
        raise ca.InputError("--budget and --set are for --detector judge")
    if name == "judge":
        if not model:
            raise ca.InputError("--detector judge needs --model, and --base-url unless the model is OpenAI's")
        detector = ca.Judge(model, base_url=base_url, budget=budget, **_for_the_judge(settings))
    elif name != "default" and is_adapter(local_path(name, "detector")):
        detector = ca.Adapter(name, model=model, base_url=base_url)
    else:
        detector = load_detector(name)
        if model or base_url or cascade:
            raise ca.InputError("--model, --base-url and --cascade go with --detector judge, or an adapter's folder")
    return ca.Cascade(detector) if cascade else detector
