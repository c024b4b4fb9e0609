"""The options that choose a detector, for `analyze` and `evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import claw_analytics as ca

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


def chosen(name: str, model: str | None, base_url: str | None, cascade: bool, budget: int | None) -> "DetectorLike":
    from claw_detectors.lora._manifest import is_adapter

    detector: DetectorLike = name
    if budget is not None and name != "judge":
        raise ca.InputError("--budget is for --detector judge")
    if name == "judge":
        if not model:
            raise ca.InputError("--detector judge needs --model, and --base-url unless the model is OpenAI's")
        detector = ca.Judge(model, base_url=base_url, budget=budget)
    elif name != "default" and is_adapter(Path(name).expanduser()):
        detector = ca.Adapter(name, model=model, base_url=base_url)
    elif model or base_url or cascade:
        raise ca.InputError("--model, --base-url and --cascade go with --detector judge, or with an adapter's folder")
    return ca.Cascade(detector) if cascade else detector
