"""From what a user names to a detector."""

from os import PathLike

from claw_detectors._detector import Detector
from claw_detectors.evidence._detector import EvidenceDetector
from claw_detectors.evidence._model import model_folder
from claw_detectors.lora._manifest import is_adapter
from claw_taxonomy import InputError

DetectorLike = Detector | str | PathLike[str]


def load_detector(detector: DetectorLike) -> Detector:
    if isinstance(detector, Detector):
        return detector
    if not isinstance(detector, str | PathLike):
        raise InputError(f"a detector is a name, a folder, a Judge, an Adapter or a Cascade, not {detector!r}")
    if detector == "judge":
        raise InputError("the judge needs a model: pass detector=Judge(MODEL)")
    if is_adapter(model_folder(detector)):
        from claw_detectors.lora._adapter import Adapter

        return Adapter(detector)
    return EvidenceDetector.load(detector)
