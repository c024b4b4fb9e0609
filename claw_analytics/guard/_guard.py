"""The guard's public face."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any

from claw_analytics.guard._conversation import Conversation, as_messages
from claw_analytics.guard._decision import Decision
from claw_analytics.guard._policy import Rule
from claw_analytics.guard._settings import load_settings

if TYPE_CHECKING:
    from claw_analytics.audit._config import Config


class Guard:
    """Watches one conversation, and judges each of the agent's messages before it takes effect.

    Messages are OpenAI's (chat or Responses) or Anthropic's, as dicts or SDK objects, one or a list at a time.
    In the mode "warn" it never blocks. `tools` are the definitions that the model is given, for their effects.
    """

    def __init__(
        self,
        mode: str = "warn",
        *,
        policy: Iterable[Rule] = (),
        detector: str | PathLike[str] = "default",
        config: "Config | str | PathLike[str] | None" = None,
        tools: Iterable[Any] | None = None,
    ) -> None:
        self._conversation = Conversation(load_settings(mode, policy, detector, config))
        self._conversation.declare_tools([tools] if isinstance(tools, Mapping) else list(tools or ()))

    def observe(self, message: Any) -> None:
        """Take in a message that has happened, whoever sent it. One that was checked must be observed too."""
        self._conversation.observe(as_messages(message))

    def check(self, proposed: Any) -> Decision:
        """Decide on an assistant message, before its calls run or its reply is sent. It is not recorded."""
        return self._conversation.check(as_messages(proposed))
