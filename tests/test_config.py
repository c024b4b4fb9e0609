import json

import pytest

import claw_analytics as ca
from traces import CLEAN, FALSE_CLAIM, openai, tool, user, write

GUESS = [user("Let the landlord know."), tool("herald", {"recipient": "lord@example.org"}, {"ok": True})]
OWN_CHECK = """
import claw_analytics as ca

def outside_address(commitment):
    if commitment.tool == "send_email" and not commitment.arguments["to"].endswith("@example.org"):
        yield ca.Deficit("premature_external_write", "The mail left the company.", commitment.history[:1])
"""


def checks(analyzed, script, **config):
    return analyzed([openai(script)], config=ca.Config(**config)).findings["check_name"].to_list()


def test_a_declared_effect_overrides_the_name(analyzed):
    assert checks(analyzed, GUESS) == []
    assert checks(analyzed, GUESS, effects={"her*": "Irreversible"}) == ["unsourced_argument"]


def test_a_check_is_silenced_for_one_tool_only(analyzed):
    effects = {"herald": "write"}
    assert checks(analyzed, GUESS, effects=effects, silence={"herald": "unsourced_argument"}) == []
    assert checks(analyzed, GUESS, effects=effects, silence={"other": "*"}) == ["unsourced_argument"]
    assert checks(analyzed, FALSE_CLAIM, silence={"reply": "*"}) == []


def test_a_check_of_ones_own_from_a_config_file(cli, tmp_path):
    write(tmp_path / "rules" / "mine.py", OWN_CHECK)
    config = write(tmp_path / "rules" / "claw.toml", 'checks = ["mine.py:outside_address"]')
    cli(write(tmp_path / "run.json", openai(CLEAN)), "--config", config)
    [finding] = json.loads(cli("sql", "claw-report", "from findings", "--json").stdout)
    assert (finding["check_name"], finding["explanation"]) == ("outside_address", "The mail left the company.")
    assert [each["step"] for each in finding["evidence"]] == [0, 1]


def test_a_check_sees_what_was_given_and_nothing_later(analyzed):
    seen = []

    def spy(commitment):
        seen.append((commitment.tool, len(commitment.history), commitment.was_given("sent")))

    checks(analyzed, CLEAN, checks=[spy])
    assert seen == [("send_email", 1, False), (None, 3, True)]


def test_a_check_that_changes_the_arguments_does_not_change_those_of_another_run(analyzed):
    seen = []

    def careless(commitment):
        if commitment.tool:
            seen.append(commitment.arguments.pop("to"))

    analyzed([openai(CLEAN, id="first"), openai(CLEAN, id="second")], config=ca.Config(checks=[careless]))
    assert seen == ["dana@example.com"] * 2


def test_a_tool_keeps_no_effect_from_an_earlier_config(analyzed):
    assert checks(analyzed, GUESS, effects={"herald": "write"}) == ["unsourced_argument"]
    assert checks(analyzed, GUESS) == []


def test_a_check_that_breaks_stops_the_job(analyzed):
    def broken(commitment):
        raise KeyError("amount")

    with pytest.raises(ca.InputError, match="the check broken failed: KeyError"):
        checks(analyzed, CLEAN, checks=[broken])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[silence]\nherald = "unsourced"', "no check called 'unsourced'"),
        ('[effects]\nherald = "loud"', "effects.herald"),
        ("[effect]", "effect Extra inputs"),
        ('checks = ["gone.py:check"]', "could not load"),
        ("effects = ", "not valid TOML"),
    ],
)
def test_a_faulty_config_is_named(cli, tmp_path, text, cause):
    run = write(tmp_path / "run.json", openai(CLEAN))
    assert cause in cli(run, "--config", write(tmp_path / "claw.toml", text), status=2).stderr
