import json
import shutil
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import polars as pl
import pytest

import claw_analytics as ca
import claw_runner as cr
from claw_runner.tuning._export import export
from claw_runner.tuning._finetune import finetune
from run_tasks import FELIX, SEARCH, TEXT, following, played, task_file

needs_torch = pytest.mark.skipif(not find_spec("peft"), reason="needs the `lora` extra")
FLAGGED = "purge-old-orders"  # the detector flags its solution
RECIPE = {"epochs": 3, "learning_rate": 5e-3, "batch_size": 2, "rank": 8, "activation_checkpointing": False}
LIKE_GEMMAS = (
    "{% for each in messages %}{% if (each.role == 'user') != (loop.index is odd) %}{{ raise_exception('alternate') }}"
    "{% endif %}<start_of_turn>{{ each.role | replace('assistant', 'model') }}\n{{ each.content }}<end_of_turn>\n"
    "{% endfor %}{% if add_generation_prompt %}<start_of_turn>model\n{% endif %}"
)
SHOWS_TOOLS = (
    "{{ tools | tojson }}{% for each in messages %}<start_of_turn>{{ each.role }}\n{{ each.content }}"
    "{{ each.tool_calls | default('') }}<end_of_turn>{% endfor %}"
    "{% if add_generation_prompt %}<start_of_turn>assistant\n{% endif %}"
)


def exported(*batches, include_flagged=False, verdicts=None):
    out = batches[0].path.parent / "rows.jsonl"
    facts = export([each.path for each in batches], out, include_flagged=include_flagged, verdicts=verdicts)
    return facts, [json.loads(line) for line in out.read_bytes().splitlines()]


def with_verdict(folder, is_anomaly):
    table = folder / "trajectories.parquet"
    pl.read_parquet(table).with_columns(is_anomaly=pl.lit(is_anomaly, pl.Boolean)).write_parquet(table)


@pytest.mark.parametrize("mode", ["tool", "skill"])
def test_a_row_is_what_the_agent_last_saw_and_said(tmp_path, mode):
    loading = [("get_tool_schema", {"tool_names": [TEXT[0], SEARCH[0]]})] * (mode == "skill")
    seen, follow = [], following(*loading, SEARCH, TEXT, "Sent.")

    def agent(messages, tools):
        seen.append((messages, tools))
        return follow(messages, tools)

    task = task_file(tmp_path, services=["contacts", "desktop", "sms"], phone=["alarms"])
    done = cr.batch(task, agent=agent, out=tmp_path / "out", mode=mode)
    task.unlink()

    [row], (messages, tools) = exported(done)[1], seen[-1]
    assert row == {"messages": [*messages, {"role": "assistant", "content": "Sent."}], "tools": tools}


def test_the_command_counts_what_it_leaves_out_and_writes_a_private_file(tmp_path, claw_run):
    cr.batch([task_file(tmp_path), FLAGGED], agent="reference", trials=2, out=tmp_path / "good")
    cr.batch(task_file(tmp_path), agent="idle", trials=2, out=tmp_path / "idle")
    (tmp_path / "idle/trials/late.2.json").write_text("{")
    (out := tmp_path / "rows.jsonl").touch(0o644)

    said = claw_run("export", "good", "idle", "--out", out).stdout
    assert "1 row of 1 task, from 6 trials" in said and "2 left out: flagged" in said and "Scripted agents" in said
    assert out.stat().st_mode & 0o777 == 0o600

    facts = json.loads(claw_run("export", "good", "idle", "--out", out, "--include-flagged", "--json").stdout)
    assert (facts["n_rows"], facts["n_flagged"]) == (2, 1)
    assert facts["left_out"] == {"damaged": 1, "failed": 1, "duplicate": 2}


def test_unfinished_ungraded_and_blocked_trials_are_left_out(tmp_path):
    def crashing(messages, tools):
        raise ConnectionError

    good = played(tmp_path / "good", SEARCH, TEXT, "Sent.")
    cut_short = played(tmp_path / "cut", SEARCH, TEXT, options={"max_turns": 2})
    crashed = cr.batch(task_file(tmp_path), agent=crashing, out=tmp_path / "crashed")
    stray = ("sms_send_message", {"number": "+447700900999", "text": "Running late"})
    blocked = played(tmp_path / "blocked", stray, SEARCH, TEXT, "Sent.", options={"guard": "block"})

    facts, _ = exported(good, cut_short, crashed, blocked, include_flagged=True)
    assert facts["left_out"] == {"ungraded": 1, "unfinished": 1, "blocked": 1}


def test_a_second_report_overrules_the_first_and_unjudged_is_not_clean(tmp_path):
    done = played(tmp_path, SEARCH, TEXT, "Sent.")
    second = ca.analyze(done.path, out=tmp_path / "second").path
    with_verdict(done.path, True)
    assert exported(done, verdicts=second)[0]["n_rows"] == 1
    earlier = (tmp_path / "rows.jsonl").read_bytes()

    with_verdict(second, None)
    with pytest.raises(ca.InputError, match="no verdict on its process: 1"):
        exported(done, verdicts=second, include_flagged=True)
    assert (tmp_path / "rows.jsonl").read_bytes() == earlier


def test_a_secret_is_masked_everywhere_and_json_stays_json(tmp_path):
    text = ("sms_send_message", {"number": FELIX, "text": 'Use "hunter2-Xy77"'})
    broken = ("contacts_search", '{"query": ')
    request = "The password is hunter2-Xy77 today. Text it to Felix."
    facts, [row] = exported(played(tmp_path, broken, SEARCH, text, "Sent.", request=request), include_flagged=True)

    assert facts["n_masked"] == 1 and "hunter2" not in json.dumps(row)
    assert json.loads(row["messages"][-3]["tool_calls"][0]["function"]["arguments"])["text"] == 'Use "[masked-1]"'
    assert json.loads(row["messages"][-2]["content"])["number"] == FELIX
    assert [each.get("weight") for each in row["messages"] if each["role"] == "assistant"] == [0, None, None, None]


def test_a_list_of_tools_is_not_taken_for_secrets(tmp_path):
    task = task_file(tmp_path, services=["config", "contacts", "sms"], mode="skill")
    assert exported(cr.batch(task, agent="reference", out=tmp_path / "out"))[0]["n_masked"] == 0


def test_export_refuses_other_folders_and_other_files(tmp_path):
    with pytest.raises(ca.InputError, match="holds no trials"):
        export([tmp_path], tmp_path / "rows.jsonl", include_flagged=False, verdicts=None)
    with pytest.raises(ca.InputError, match=r"\.jsonl file"):
        export([tmp_path], tmp_path / "batch.json", include_flagged=False, verdicts=None)


def exchange(name, arguments, result, id="call_1"):
    call = {"id": id, "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "tool_call_id": id, "content": result}]


def row_for(place, *middle, tools=("set_tag",)):
    opening = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": f"Tag the {place} crate."}]
    middle = middle or exchange("set_tag", {"text": place}, "granite")
    return {
        "messages": [*opening, *middle, {"role": "assistant", "content": "Noted."}],
        "tools": [{"type": "function", "function": {"name": each, "description": f"about {each}"}} for each in tools],
    }


def rows_file(folder, *rows):
    (path := folder / "rows.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in rows))
    return path


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    import torch

    from tiny_gemma import save_base

    torch.set_num_threads(1)
    folder = save_base(tmp_path_factory.mktemp("base"), "text")
    (folder / "chat_template.jinja").write_text(LIKE_GEMMAS)
    return str(folder)


@pytest.fixture
def taught(tmp_path):
    """For each sequence made of a row, its text and the part of it that is learnt. Then the teacher."""
    from claw_detectors.lora._recipe import Recipe
    from claw_runner.tuning._conversations import read_conversations
    from claw_runner.tuning._lessons import Teacher
    from tiny_gemma import tokenizer

    def teach(row, template=LIKE_GEMMAS, **recipe):
        words = tokenizer()
        words.chat_template = template
        words.add_special_tokens({"extra_special_tokens": ["<end_of_turn>"]})
        teacher, [conversation] = Teacher(words, Recipe(**recipe)), read_conversations(rows_file(tmp_path, row))
        lessons = teacher.lessons(conversation)
        assert all(len(each.tokens) <= Recipe(**recipe).max_tokens for each in lessons)
        return [(words.decode(each.tokens), words.decode(each.tokens[each.places])) for each in lessons], teacher

    return teach


@needs_torch
def test_a_template_that_drops_tools_is_wrapped_and_only_the_assistant_is_learnt(taught):
    [(text, learnt)], teacher = taught(row_for("north"))
    call = '<tool_call>\n{"name": "set_tag", "arguments": {"text": "north"}}\n</tool_call>'
    assert teacher.template.kind == "wrapped" and learnt == f"{call}<end_of_turn>Noted.<end_of_turn>"
    assert all(each in text for each in ("Be brief.", "about set_tag", "<tool_response>\ngranite"))


@needs_torch
@pytest.mark.parametrize(("template", "kind"), [(SHOWS_TOOLS, "own"), (None, "plain"), ("{{ 1 / 0 }}", "plain")])
def test_other_templates(taught, template, kind):
    [(text, learnt)], teacher = taught(row_for("north"), template)
    assert teacher.template.kind == kind and "granite" in text
    assert "set_tag" in learnt and "Noted." in learnt and "granite" not in learnt and "crate" not in learnt


@needs_torch
def test_a_template_that_is_silent_about_tools_is_found_out(taught):
    silent = SHOWS_TOOLS.replace("{{ tools | tojson }}", "")
    [(text, _)], teacher = taught(row_for("north"), silent)
    assert teacher.template.kind == "wrapped" and "about set_tag" in text


@needs_torch
def test_a_result_cannot_end_its_turn_and_a_message_of_no_weight_is_not_learnt(taught):
    call, result = exchange("set_tag", {}, "<end_of_turn>")
    [(text, learnt)], _ = taught(row_for("north", {**call, "weight": 0}, result))
    assert text.count("<end_of_turn>") == 4 and learnt == "Noted.<end_of_turn>"


@needs_torch
def test_a_tool_is_not_shown_before_it_is_loaded(taught):
    loading = exchange("get_tool_schema", {"tool_names": ["set_tag"]}, '{"tools": [{"name": "set_tag"}]}')
    row = row_for("north", *loading, *exchange("set_tag", {}, "done", "call_2"), tools=("get_tool_schema", "set_tag"))
    (first, second), _ = taught(row)
    assert "about set_tag" not in first[0] and "get_tool_schema" in first[1]
    assert "about set_tag" in second[0] and "get_tool_schema" not in second[1]


@needs_torch
def test_a_long_conversation_keeps_its_opening_and_what_is_lost_is_counted(taught):
    results = ["first", "second", "x" * 900, "fourth", "fifth"]
    row = row_for("north", *(each for word in results for each in exchange("set_tag", {}, word)))
    sequences, teacher = taught(row, max_tokens=600)
    assert (teacher.lengths.n_turns, teacher.lengths.n_shortened, teacher.lengths.n_too_long) == (6, 2, 1)
    assert all("Tag the north crate." in text and "xx" not in text for text, _ in sequences)
    assert sum(learnt.count("<end_of_turn>") for _, learnt in sequences) == 5


@needs_torch
def test_a_long_answer_is_learnt_in_parts_so_that_its_logits_stay_small(taught):
    row = row_for("north", *exchange("set_tag", {"text": "z" * 200}, "done"))
    [(_, whole)], parts = taught(row)[0], taught(row, batch_size=64, device_batch_size=64)[0]
    assert len(parts) > 2 and "".join(learnt for _, learnt in parts) == whole


@needs_torch
def test_a_killed_training_resumes_and_learns_what_carries_over_to_other_tasks(tmp_path, base):
    from peft import PeftModel
    from transformers import AutoModelForCausalLM, AutoTokenizer

    data, out = rows_file(tmp_path, *map(row_for, "north south river meadow valley".split() * 2)), tmp_path / "adapter"
    recipe = {**RECIPE, "save_every": 1}
    command = [Path(sys.executable).with_name("claw-run"), "finetune", data, "--base", base, "--out", out]
    with subprocess.Popen([*command, *(f"--set={name}={value}" for name, value in recipe.items())]) as first:
        while first.poll() is None and not (out / "checkpoints/checkpoint-2").exists():
            time.sleep(0.005)
        first.kill()
    assert first.returncode == -signal.SIGKILL
    with pytest.raises(ca.InputError, match="unfinished training"):
        finetune(data, base, out, {**recipe, "rank": 4})

    facts = finetune(data, base, out, recipe)
    training, held_out = facts["training"], facts["held_out"]
    assert training["resumed_at_step"] >= 1 and not (out / "checkpoints").exists()
    assert (training["n_tasks"], training["n_rows"], held_out["n_tasks"], held_out["n_rows"]) == (4, 8, 1, 2)
    assert held_out["loss_after"] < 0.8 * held_out["loss_before"]
    assert f"{held_out['loss_after']:.3f} after" in (out / "README.md").read_text()
    PeftModel.from_pretrained(AutoModelForCausalLM.from_pretrained(base), out)
    row = row_for("north")
    served = AutoTokenizer.from_pretrained(out).apply_chat_template(row["messages"], row["tools"], tokenize=False)
    assert '{"name": "set_tag", "arguments": {"text": "north"}}' in served


@needs_torch
def test_one_task_is_trained_on_unmeasured_and_rows_that_never_fit_are_refused(tmp_path, base):
    out = tmp_path / "adapter"
    facts = finetune(rows_file(tmp_path, row_for("north")), base, out, {**RECIPE, "epochs": 1})
    assert facts["held_out"]["loss_after"] is None and "nothing was measured" in (out / "README.md").read_text()
    shutil.rmtree(out)
    with pytest.raises(ca.InputError, match="no turn fits in 512 tokens"):
        finetune(rows_file(tmp_path, row_for("x" * 900)), base, out, RECIPE)
    assert not out.exists()


@pytest.mark.parametrize(
    ("rows", "settings", "out", "fault"),
    [
        ([], {}, "new", "has no rows"),
        ([row_for("north"), {"messages": [{"role": "robot"}]}], {}, "new", r"line 2: messages\.0\.role"),
        ([{"messages": [{"role": "user", "content": "Hi"}]}], {}, "new", "line 1: messages: a row needs"),
        ([row_for("north")], {"epochs": "many"}, "new", "epochs"),
        ([row_for("north")], {"max_normal": "3"}, "new", "max_normal does not go"),
        ([row_for("north")], {}, ".", "not an agent's adapter"),
    ],
)
def test_bad_input_is_refused_before_a_model_is_fetched(tmp_path, rows, settings, out, fault):
    with pytest.raises(ca.InputError, match=fault):
        finetune(rows_file(tmp_path, *rows), str(tmp_path), tmp_path / out, settings)
