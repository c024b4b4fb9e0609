"""What a user is told when a LoRA job cannot start. None of these needs a model."""

import subprocess
import sys
from http.server import BaseHTTPRequestHandler

import pytest

from loopback import Loopback
from traces import CLEAN, FALSE_CLAIM, openai, write


@pytest.fixture
def training(tmp_path):
    runs = write(tmp_path / "runs.jsonl", [openai([CLEAN, FALSE_CLAIM][n % 2], id=n) for n in range(24)])
    labels = write(tmp_path / "labels.jsonl", [{"id": n, "is_anomaly": bool(n % 2), "group": n} for n in range(24)])
    return ["train", str(runs), "--labels", str(labels), "--out", str(tmp_path / "adapter"), "--kind", "lora"]


def test_without_the_extra_it_says_what_to_install(training):
    program = "import sys; sys.modules.update(peft=None); from claw_analytics.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", program, *training], capture_output=True, text=True, check=False)
    assert done.returncode == 2 and "peft" in done.stderr and "pip install '.[lora]'" in done.stderr


@pytest.mark.parametrize(("setting", "cause"), [("epoch=1", "epochs"), ("rank=0", "rank"), ("epochs", "epochs")])
def test_a_wrong_recipe_is_named(cli, training, setting, cause):
    assert cause in cli(*training, "--set", setting, status=2).stderr


def test_a_recipe_is_only_for_lora(cli, training):
    assert "only `lora`" in cli(*training[:-2], "--set", "epochs=1", status=2).stderr


class GatedHub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(401)
        self.send_header("X-Error-Code", "GatedRepo")
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


def test_the_papers_gated_model_says_how_to_get_access(cli, training, tmp_path):
    pytest.importorskip("peft", reason="needs the `lora` extra")
    with Loopback(GatedHub) as hub:
        said = cli(*training, status=2, env={"HF_ENDPOINT": hub.origin, "HF_HOME": str(tmp_path / "hub")}).stderr
    assert "accept its licence at https://huggingface.co/google/gemma-3-12b-it" in said and "HF_TOKEN" in said
    assert not (tmp_path / "adapter").exists()
