"""The guard for an `openai` client."""

from collections.abc import Callable, Iterable
from functools import cached_property
from inspect import iscoroutinefunction
from os import PathLike
from typing import TYPE_CHECKING, TypeVar, cast

from openai import AsyncOpenAI, OpenAI

from claw_analytics.guard._decision import Decision
from claw_analytics.guard._policy import Rule
from claw_analytics.guard._settings import load_settings
from claw_analytics.guard.client._exchange import Shared
from claw_analytics.guard.client._hooks import AsyncHooks, SyncHooks
from claw_taxonomy import InputError

if TYPE_CHECKING:
    from claw_analytics.audit._config import Config

Client = TypeVar("Client", bound=OpenAI | AsyncOpenAI)


def guarded(
    client: Client,
    mode: str = "warn",
    *,
    policy: Iterable[Rule] = (),
    detector: str | PathLike[str] = "default",
    config: "Config | str | PathLike[str] | None" = None,
    on_decision: Callable[[Decision], object] | None = None,
) -> Client:
    """A copy of an `openai` client whose chat completions and responses are checked before the agent acts on them.

    In the mode "warn" they arrive unchanged. In the mode "block", the model is told why an answer was blocked and is
    asked again. `on_decision` is called with every decision; without it, warnings and blocks are logged.
    """
    if not isinstance(client, OpenAI | AsyncOpenAI):
        raise InputError(f"`guarded` takes a client such as openai.OpenAI(), not {type(client).__name__}; see `Guard`")
    if on_decision is not None and (not callable(on_decision) or iscoroutinefunction(on_decision)):
        raise InputError("`on_decision` is a plain function that takes a decision, even with an async client")
    if not hasattr(OpenAI, "_process_response"):  # else nothing would be checked, and nothing would say so
        raise InputError("this version of `openai` cannot be guarded; upgrade claw-analytics")
    shared = Shared(load_settings(mode, policy, detector, config), on_decision)
    kind = type(client)
    hooks = SyncHooks if isinstance(client, OpenAI) else AsyncHooks
    # The SDK copies a client by calling its class, so a class of its own keeps `with_options` guarded.
    bases = (kind,) if issubclass(kind, hooks) else (hooks,) if issubclass(hooks, kind) else (hooks, kind)
    twin: object = object.__new__(type(kind.__name__, bases, {"_claw_guard": shared, "__module__": __name__}))
    # Resources such as `chat`, and methods patched onto the client, would send through the original.
    vars(twin).update({name: value for name, value in vars(client).items() if not _is_bound(kind, name)})
    return cast(Client, twin)


def _is_bound(kind: type, name: str) -> bool:
    attribute = getattr(kind, name, None)
    return isinstance(attribute, cached_property) or callable(attribute)
