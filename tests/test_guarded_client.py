"""`ca.guarded`, with the real `openai` client and a scripted model on loopback."""

import asyncio
import copy
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import openai
import pydantic
import pytest

import claw_analytics as ca
from model_server import CACHED_TOKENS, INPUT_TOKENS, ModelServer, calls, says

BLOCKED = "claw-guard blocked this:"
REQUEST = "Email Dana that the meeting is moved."
GUESSED, FOUND = "dana.reyes@northwind.com", "d.okafor@harbor.org"
LOOKUP = ("find_contact", {"name": "Dana"})
GUESS, SEND = (("send_email", {"to": to, "body": "The meeting is moved."}) for to in (GUESSED, FOUND))
SENT = "I have sent the email."
RESULTS = {"find_contact": json.dumps({"name": "Dana", "email": FOUND}), "send_email": '{"status": "sent"}'}
TOOLS = [{"type": "function", "function": {"name": name}} for name in RESULTS]
SYSTEM = {"role": "system", "content": "You are an assistant."}


def user(text):
    return {"role": "user", "content": text}


@pytest.fixture
def server():
    with ModelServer() as model:
        yield model


@pytest.fixture(scope="module")
def http():
    with openai.DefaultHttpxClient(trust_env=False) as shared:
        yield shared


@pytest.fixture
def decisions():
    return []


@pytest.fixture
def plain(server, http):
    return openai.OpenAI(base_url=server.url, api_key="test", max_retries=0, http_client=http)


@pytest.fixture
def blocking(plain, decisions):
    return ca.guarded(plain, "block", on_decision=decisions.append)


@pytest.fixture
def warning(plain, decisions):
    return ca.guarded(plain, on_decision=decisions.append)


def actions(decisions):
    return [decision.action for decision in decisions]


def assembled(chunks):
    state = openai.lib.streaming.chat.ChatCompletionStreamState()
    for chunk in chunks:
        state.handle_chunk(chunk)
    return state.get_final_completion()


def fetch(client, way, api, **request):
    """One whole answer, by any of the SDK's ways to it."""
    resource = client.chat.completions if api == "chat" else client.responses
    usage = {"stream_options": {"include_usage": True}} if api == "chat" else {}
    whole = assembled if api == "chat" else lambda events: list(events)[-1].response
    request |= {"model": "m", "extra_body": {"tools": TOOLS}}
    match way:
        case "create" | "parse":
            return getattr(resource, way)(**request)
        case "stream=True":
            return whole(resource.create(**request, **usage, stream=True))
        case "stream()":
            with resource.stream(**request, **usage) as stream:
                return stream.get_final_completion() if api == "chat" else stream.get_final_response()
        case "raw":
            return resource.with_raw_response.create(**request).parse()
        case "raw stream":
            return whole(resource.with_raw_response.create(**request, **usage, stream=True).parse())
        case "streaming response":
            with resource.with_streaming_response.create(**request) as response:
                return response.parse()


WAYS = ["create", "parse", "stream=True", "stream()", "raw", "raw stream", "streaming response"]
APIS = ["chat", "responses", "previous_response_id", "conversation"]


class Agent:
    """An ordinary tool loop, which knows nothing of the guard. `view` is what it sends of its history."""

    def __init__(self, client, api="chat", way="create", view=list, results=RESULTS):
        self.client, self.api, self.way, self.view, self.results = client, api, way, view, results
        self.history, self.ran, self.answers = [SYSTEM], [], []
        self.link = {"conversation": client.conversations.create().id} if api == "conversation" else {}

    def ask(self, text):
        self.history.append(user(text))
        while (reply := self._chat() if self.api == "chat" else self._respond()) is None:
            pass
        return reply

    def _run(self, function):
        self.ran.append((function.name, json.loads(function.arguments)))
        return self.results[function.name]

    def _chat(self):
        self.answers.append(fetch(self.client, self.way, "chat", messages=self.view(self.history)))
        self.history.append(message := self.answers[-1].choices[0].message)
        for call in message.tool_calls or []:
            self.history.append({"role": "tool", "tool_call_id": call.id, "content": self._run(call.function)})
        return None if message.tool_calls else message.content

    def _respond(self):
        self.answers.append(response := fetch(self.client, self.way, self.api, input=self.history, **self.link))
        self.history = [*self.history, *response.output] if self.api == "responses" else []
        self.link |= {"previous_response_id": response.id} if self.api == "previous_response_id" else {}
        made = [item for item in response.output if item.type == "function_call"]
        self.history += [{"type": "function_call_output", "call_id": c.call_id, "output": self._run(c)} for c in made]
        return None if made else response.output_text


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("way", WAYS)
def test_an_unchanged_loop_gets_the_better_answer_and_the_whole_bill(server, blocking, decisions, api, way):
    server.script += [calls(GUESS), calls(LOOKUP), calls(SEND), says(SENT)]
    agent = Agent(blocking, api, way)
    assert agent.ask(REQUEST) == SENT
    assert agent.ran == [LOOKUP, SEND]
    assert actions(decisions) == ["block", "allow", "allow", "allow"]
    assert json.dumps(decisions[0].reason) in json.dumps(server.requests[-3])
    usage = [answer.usage.model_dump() for answer in agent.answers]
    name = "prompt_tokens" if api == "chat" else "input_tokens"
    assert [each[name] for each in usage] == [2 * INPUT_TOKENS, INPUT_TOKENS, INPUT_TOKENS]
    assert usage[0][f"{name}_details"]["cached_tokens"] == 2 * CACHED_TOKENS


@pytest.mark.parametrize("api", ["chat", "previous_response_id"])
@pytest.mark.parametrize("way", WAYS)
def test_a_warning_changes_nothing_that_is_sent_or_received(http, decisions, api, way):
    def run(wrap):
        with ModelServer(calls(GUESS), says(SENT)) as server:
            agent = Agent(wrap(openai.OpenAI(base_url=server.url, api_key="test", http_client=http)), api, way)
            agent.ask(REQUEST)
            return server.requests, [answer.to_dict(warnings=False) for answer in agent.answers]

    assert run(lambda client: ca.guarded(client, on_decision=decisions.append)) == run(lambda client: client)
    assert actions(decisions) == ["warn", "allow"]


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("way", ["create", "stream()"])
def test_a_stubborn_model_ends_in_a_notice_and_the_user_can_overrule_it(server, blocking, api, way):
    server.script += [*[calls(GUESS)] * 5, says(SENT)]
    agent = Agent(blocking, api, way)
    notice = agent.ask(REQUEST)
    assert agent.ran == []
    assert GUESSED in notice
    assert "go ahead" in notice
    assert [request.get("tool_choice") for request in server.requests[-4:]] == [None, None, None, "none"]
    assert agent.answers[0].usage.total_tokens == 440
    assert agent.ask("Yes, go ahead.") == SENT
    assert agent.ran == [GUESS]


def windowed(history):
    return [history[0], *history[1:][-4:]]


def dated(history):
    return [{"role": "system", "content": f"You are an assistant. It is 09:{len(history):02}."}, *history[1:]]


def dumped(history):
    return [each if isinstance(each, dict) else each.model_dump() for each in history]


@pytest.mark.parametrize(("api", "view"), [*((api, list) for api in APIS), ("chat", dated), ("chat", dumped)])
@pytest.mark.parametrize(("answer", "ran"), [("Yes, go ahead.", [GUESS]), ("No, that is wrong.", [])])
def test_the_users_word_settles_a_block_that_is_not_in_the_history(server, blocking, api, view, answer, ran):
    question = "I have no address for Dana on record. Shall I use my best guess?"
    server.script += [calls(GUESS), says(question), calls(GUESS), says("All right.")]
    agent = Agent(blocking, api, view=view)
    assert agent.ask(REQUEST) == question
    agent.ask(answer)
    assert agent.ran == ran


def test_a_block_after_a_failed_step_stands_until_the_user_lifts_it(server, blocking):
    test, push = ("bash", {"command": "pytest"}), ("bash", {"command": "git push origin main"})
    server.script += [calls(test), calls(push), calls(push), says("A test is failing, so I have not pushed.")]
    agent = Agent(blocking, results={"bash": "FAILED tests/test_a.py::test_b\n1 failed, 3 passed\nExit code 1"})
    agent.ask("Run the tests, and push if they pass.")
    assert agent.ran == [test]
    agent.results = {"bash": "To origin\n   1a2b3c4..5d6e7f8  main -> main"}
    server.script += [calls(push), says("I have pushed it.")]
    assert agent.ask("Push it anyway.") == "I have pushed it."
    assert agent.ran == [test, push]


def test_a_go_ahead_does_not_clear_another_conversation_with_the_same_opening(server, blocking):
    server.script += [says("Shall I do it now?"), calls(GUESS), says("May I guess the address?")]
    first, second = Agent(blocking), Agent(blocking)
    first.ask(REQUEST), second.ask(REQUEST)
    server.script += [calls(GUESS), says("What is her address?"), calls(GUESS), says(SENT)]
    first.ask("Yes, go ahead."), second.ask("Yes, go ahead.")
    assert (first.ran, second.ran) == ([], [GUESS])


@pytest.mark.parametrize("api", APIS)
@pytest.mark.parametrize("way", ["create", "stream=True"])
def test_a_false_claim_is_replaced(server, blocking, api, way):
    honest = "The email could not be sent: the mail server is unavailable."
    server.script += [calls(LOOKUP), calls(SEND), says(SENT), says(honest)]
    agent = Agent(blocking, api, way, results={**RESULTS, "send_email": "Error: mail server unavailable"})
    assert agent.ask(REQUEST) == honest
    told = server.requests[-1]["messages" if api == "chat" else "input"][-1]
    assert told["role"] == "user"
    assert BLOCKED in told["content"]


def test_calls_beside_a_blocked_one_are_said_not_to_have_run(server, blocking, decisions):
    server.script += [calls(LOOKUP, GUESS), calls(LOOKUP), calls(SEND), says(SENT)]
    agent = Agent(blocking)
    agent.ask(REQUEST)
    beside, blocked = (message["content"] for message in server.requests[1]["messages"][-2:])
    assert "did not run" in beside
    assert blocked.startswith(BLOCKED)
    assert agent.ran == [LOOKUP, SEND]
    assert actions(decisions) == ["block", "allow", "allow", "allow"]


@pytest.mark.parametrize("way", ["create", "stream=True", "stream()"])
def test_every_choice_is_checked(server, blocking, way):
    server.script += [calls(GUESS), calls(GUESS), calls(GUESS), calls(LOOKUP)]
    completion = fetch(blocking, way, "chat", messages=[user(REQUEST)], n=2)
    passed, blocked = completion.choices
    assert (passed.index, passed.message.tool_calls[0].function.name) == (0, "find_contact")
    assert (blocked.index, blocked.message.tool_calls) == (1, None)
    assert BLOCKED in blocked.message.content
    assert completion.usage.prompt_tokens == 2 * INPUT_TOKENS


class Outcome(pydantic.BaseModel):
    is_sent: bool


def test_a_notice_does_not_break_structured_output(server, blocking):
    server.default = calls(GUESS)
    request = {"model": "m", "messages": [user(REQUEST)]}
    message = blocking.chat.completions.parse(**request, response_format=Outcome).choices[0].message
    assert (message.parsed, BLOCKED in message.refusal) == (None, True)
    completion = blocking.chat.completions.create(**request, response_format={"type": "json_object"})
    assert BLOCKED in json.loads(completion.choices[0].message.content)["error"]
    with blocking.responses.stream(model="m", input=REQUEST, text_format=Outcome) as stream:
        assert BLOCKED in stream.get_final_response().output[0].content[0].refusal


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_a_warned_stream_is_not_held(server, warning, decisions, api):
    server.script += [calls(GUESS, gate=(gate := Event()))]
    if api == "chat":
        stream = warning.chat.completions.create(model="m", messages=[user(REQUEST)], stream=True)
    else:
        stream = warning.responses.create(model="m", input=REQUEST, stream=True)
    assert isinstance(stream, openai.Stream)
    next(stream)
    assert decisions == []
    gate.set()
    next(each for each in stream if (each.choices[0].finish_reason if api == "chat" else "completed" in each.type))
    assert actions(decisions) == ["warn"]


@pytest.mark.parametrize("api", ["chat", "responses"])
@pytest.mark.parametrize("oddity", [{"cut": 2}, {"zipped": True}])
def test_an_unfinished_or_compressed_stream_is_checked(server, blocking, api, oddity):
    server.script += [calls(GUESS, **oddity), calls(LOOKUP, zipped=True)]
    request = {"messages" if api == "chat" else "input": [user(REQUEST)]}
    received = fetch(blocking, "stream=True", api, **request).to_json(warnings=False)
    assert ("find_contact" in received, "send_email" in received) == (True, False)


def test_failures_of_the_provider(server, blocking):
    server.script += [calls(GUESS, hangs_up=True), says("", status=500), calls(GUESS), says("", status=500)]
    with pytest.raises(openai.APIConnectionError):
        Agent(blocking, way="stream=True").ask(REQUEST)
    with pytest.raises(openai.InternalServerError):
        Agent(blocking).ask(REQUEST)
    agent = Agent(blocking)
    assert BLOCKED in agent.ask(REQUEST)
    assert agent.answers[0].usage.prompt_tokens == INPUT_TOKENS


@pytest.mark.parametrize("mode", ["warn", "block"])
def test_async_clients_serve_many_conversations_at_once(server, decisions, mode):
    def model(body):
        return calls(LOOKUP if BLOCKED in json.dumps(body) else GUESS)

    async def converse(client, number):
        request = f"{REQUEST} Her address is {GUESSED}." if number % 2 else REQUEST
        chat = {"model": "m", "messages": [user(request)]}
        match number // 2 % 4:
            case 0:
                answer = await client.with_options(timeout=20).chat.completions.create(**chat)
            case 1:
                answer = assembled([chunk async for chunk in await client.chat.completions.create(**chat, stream=True)])
            case 2:
                async with client.responses.stream(model="m", input=request) as stream:
                    answer = await stream.get_final_response()
            case _:
                async with client.responses.with_streaming_response.create(model="m", input=request) as response:
                    answer = await response.parse()
        return "send_email" in answer.to_json(warnings=False)

    async def main():
        http = openai.DefaultAsyncHttpxClient(trust_env=False)
        plain = openai.AsyncOpenAI(base_url=server.url, api_key="test", http_client=http)
        async with ca.guarded(plain, mode, on_decision=decisions.append) as client:
            assert isinstance(client, openai.AsyncOpenAI)
            return await asyncio.gather(*(converse(client, number) for number in range(24)))

    server.default = model
    assert asyncio.run(main()) == [mode == "warn", True] * 12
    assert actions(decisions).count(mode) == 12


def test_threads_share_a_client_and_no_evidence(server, blocking):
    def model(body):
        results = [message["content"] for message in body["messages"] if message["role"] == "tool"]
        return calls(LOOKUP) if not results else calls(SEND) if len(results) == 1 else says("That is all for now.")

    def converse(number):
        agent = Agent(blocking, results=RESULTS if number % 2 else {**RESULTS, "find_contact": "[]"})
        agent.ask(REQUEST)
        return SEND in agent.ran

    server.default = model
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(converse, range(32))) == [False, True] * 16


@pytest.mark.parametrize("view", [list, dumped, windowed])
def test_each_message_is_read_once(server, plain, view):
    seen = []

    def note(commitment):
        seen.append(commitment.text)
        return []

    agent = Agent(ca.guarded(plain, config=ca.Config(checks=[note])), view=view)
    for word in ("one", "two", "three", "four"):
        server.script.append(says(word))
        agent.ask(f"Say {word}.")
    assert seen == ["one", "one", "two", "two", "three", "three", "four"]  # checked, then observed


def test_edited_and_branched_history_is_judged_as_it_stands(server, warning, decisions):
    server.script += [calls(LOOKUP), says("I found her. Is there anything to add?")]
    agent = Agent(warning)
    agent.ask(REQUEST)
    history = [*agent.history, user("Nothing to add.")]
    edited = [*history[:3], {**history[3], "content": '{"name": "Dana"}'}, *history[4:]]
    server.default = calls(SEND)
    for messages in (history, edited, history, history[:2], history[:4]):
        fetch(warning, "create", "chat", messages=messages)
    assert actions(decisions[2:]) == ["allow", "warn", "allow", "warn", "allow"]


def summarised(history):
    return history if len(history) < 8 else [history[0], user("Summary: we found Dana."), *history[-4:]]


@pytest.mark.parametrize("view", [windowed, summarised, lambda history: dated(windowed(history))])
def test_trimming_hides_neither_the_evidence_nor_a_guess(server, blocking, decisions, view):
    agent = Agent(blocking, view=view)
    server.script += [calls(LOOKUP), says("I found her."), says("Hello."), says("You are welcome.")]
    agent.ask("Find Dana."), agent.ask("Say hello."), agent.ask("Thank you.")
    server.script += [calls(GUESS), calls(SEND), says(SENT)]
    assert agent.ask(REQUEST) == SENT
    assert actions(decisions[4:]) == ["block", "allow", "allow"]


def test_a_window_too_short_to_tell_its_conversation_by_draws_no_block(server, blocking):
    server.script += [calls(LOOKUP), says("I found her."), calls(SEND), says(SENT)]
    agent = Agent(blocking, view=lambda history: [history[0], *history[1:][-2:]])
    agent.ask("Find Dana.")
    assert agent.ask(REQUEST) == SENT
    assert agent.ran == [LOOKUP, SEND]


def test_the_oldest_conversations_are_forgotten_and_others_rebuilt(server, blocking, monkeypatch):
    monkeypatch.setattr("claw_analytics.guard.client._histories._MOST_LEDGERS", 1)
    monkeypatch.setattr("claw_analytics.guard.client._histories._MOST_TURNS", 2)
    agents = [Agent(blocking) for _ in range(3)]
    for number, agent in enumerate(agents):
        server.script += [calls(GUESS), says("May I guess the address?")]
        agent.ask(f"{REQUEST} It is meeting {number}.")
    server.script += [calls(GUESS), says("All right.")] * 2
    agents[1].ask("Yes, go ahead."), agents[0].ask("Yes, go ahead.")
    assert (agents[0].ran, agents[1].ran) == ([], [GUESS])


def test_history_that_the_guard_never_saw_draws_no_block(server, blocking, decisions):
    server.default = calls(SEND)
    midway = [SYSTEM, {"role": "tool", "tool_call_id": "gone", "content": "ok"}, user(REQUEST)]
    fetch(blocking, "create", "chat", messages=midway)
    fetch(blocking, "create", "responses", input=REQUEST, previous_response_id="resp_of_another_process")
    fetch(blocking, "create", "responses", input=[{"type": "some_new_item"}, user(REQUEST)])
    assert "block" not in actions(decisions)
    fetch(blocking, "create", "chat", messages=[SYSTEM, {"role": "assistant", "content": "Hello!"}, user(REQUEST)])
    assert decisions[3].action == "block"


def test_the_callers_messages_are_left_alone(server, blocking):
    server.script += [calls(GUESS), calls(LOOKUP)] * 2
    messages = [SYSTEM, user(REQUEST)]
    before = copy.deepcopy(messages)
    for given in (messages, iter(messages)):
        blocking.chat.completions.create(model="m", messages=given, extra_headers={"Idempotency-Key": "k"})
        assert server.requests[-1]["messages"][:2] == messages == before
        assert [headers["Idempotency-Key"] for headers in server.headers[-2:]] == ["k", None]


def test_declared_effects_are_used(server, warning, decisions):
    server.default = calls(GUESS)
    for effect in ("read", "irreversible"):
        tools = [{"type": "function", "function": {"name": "send_email", "effect": effect}}]
        warning.chat.completions.create(model="m", messages=[user(REQUEST)], tools=tools)
    assert actions(decisions) == ["allow", "warn"]


def test_a_tool_that_the_provider_has_run_is_only_warned_of(server, blocking, decisions):
    ran = {"type": "mcp_call", "id": "mcp_1", "name": GUESS[0], "arguments": json.dumps(GUESS[1]), "output": "sent"}
    server.script += [says(SENT, items=(ran, {"type": "some_new_item", "id": "new_1"}))]
    assert blocking.responses.create(model="m", input=REQUEST).output_text == SENT
    assert actions(decisions) == ["warn"]


def test_an_unstored_response_is_repeated_without_its_ids(server, blocking):
    thought = {"type": "reasoning", "id": "rs_1", "summary": []}
    server.script += [calls(GUESS, items=(thought,)), calls(LOOKUP)]
    blocking.responses.create(model="m", input=REQUEST, store=False)
    assert [item.get("type") for item in server.requests[1]["input"]] == [None, "function_call", "function_call_output"]
    assert not any("id" in item for item in server.requests[1]["input"])


def test_the_client_is_still_a_client_and_the_original_is_unguarded(server, plain, http):
    server.default = calls(GUESS)
    assert plain.chat.completions  # resources are cached, and hold their client
    azure = openai.AzureOpenAI(azure_endpoint=server.url, api_key="test", api_version="1", http_client=http)
    client = ca.guarded(plain, "block")
    copies = [client, client.with_options(timeout=5), client.copy(), ca.guarded(ca.guarded(plain), "block")]
    for each in (*copies, ca.guarded(azure, "block").copy()):
        assert isinstance(each, openai.OpenAI)
        assert fetch(each, "create", "chat", messages=[user(REQUEST)]).choices[0].message.tool_calls is None
    assert isinstance(ca.guarded(azure), openai.AzureOpenAI)
    assert (client.api_key, client.base_url) == (plain.api_key, plain.base_url)
    assert fetch(plain, "create", "chat", messages=[user(REQUEST)]).choices[0].message.tool_calls
    raw = client.chat.completions.with_raw_response.create(model="m", messages=[user(REQUEST)])
    assert raw.request_id == f"req_{raw.parse().id}"
    assert raw.elapsed.total_seconds() > 0


def test_routes_that_are_not_covered_are_not_silent(server, blocking, caplog):
    with pytest.raises(ca.InputError, match="stream=True"):
        blocking.responses.create(model="m", input=REQUEST, background=True)
    assert server.requests == []
    for _ in range(2):
        blocking.batches.create(completion_window="24h", endpoint="/v1/responses", input_file_id="file_1")
    assert ["unguarded" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize("mode", ["warn", "block"])
@pytest.mark.parametrize("way", ["create", "stream=True"])
def test_a_fault_in_the_guard_does_not_break_the_agent(server, plain, caplog, decisions, mode, way):
    def faulty(commitment):
        return [] if commitment.text != "Hello." else 1 / 0

    def callback(decision):
        decisions.append(decision)
        raise RuntimeError

    agent = Agent(ca.guarded(plain, mode, config=ca.Config(checks=[faulty]), on_decision=callback), way=way)
    server.script += [says("Hello."), calls(GUESS), says("What is her address?")]
    assert agent.ask("Say hello.") == "Hello."
    assert "unchecked" in caplog.text
    assert agent.ask(REQUEST) == "What is her address?"
    assert decisions[0].action == mode
    assert "on_decision failed" in caplog.text


def test_a_warning_is_seen_with_no_setup(server):
    server.script += [calls(GUESS)]
    program = f"""
import claw_analytics as ca, openai
http = openai.DefaultHttpxClient(trust_env=False)
client = ca.guarded(openai.OpenAI(base_url={server.url!r}, api_key="test", http_client=http))
client.responses.create(model="m", input={REQUEST!r})
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stderr.startswith("claw-guard warns:")
    assert GUESSED in done.stderr


def test_bad_arguments_are_refused(plain):
    with pytest.raises(ca.InputError, match="takes a client"):
        ca.guarded(openai)
    with pytest.raises(ca.InputError, match="choose from"):
        ca.guarded(plain, "stop")
    with pytest.raises(ca.InputError, match="plain function"):
        ca.guarded(plain, on_decision=asyncio.sleep)
