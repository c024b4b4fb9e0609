"""A server's address and key, and a single exchange with it."""

import base64
import json
import os
import re
from contextlib import suppress
from threading import Lock
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, unquote, urlsplit

from claw_detectors._masking import MASK, mask_secrets
from claw_detectors.client._faults import Outage, TimedOut, Unreachable, fault_of
from claw_taxonomy import InputError

if TYPE_CHECKING:
    from openai import OpenAI

Json = dict[str, Any]
_OPENAI = "https://api.openai.com/v1"
_CONNECT_SECONDS, _LONGEST_ACCOUNT, _SHORTEST_SECRET = 10, 300, 4


class Endpoint:
    """`url` holds no credentials, and nor does anything that this raises."""

    def __init__(self, base_url: str | None, api_key: str | None, timeout: float) -> None:
        given = (os.environ.get("OPENAI_BASE_URL") or _OPENAI if base_url is None else base_url).strip()
        try:
            parts = urlsplit(given)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid or not given.isprintable() or " " in given or "@" in parts.path + parts.fragment:
            raise InputError("the server's address is not a URL such as http://localhost:8000/v1")
        path = re.sub("(/chat)?/completions$", "", parts.path.rstrip("/"))
        self.url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}"
        self._query = dict(parse_qsl(parts.query))
        self._key = (os.environ.get("OPENAI_API_KEY", "") if api_key is None else api_key).strip()
        if not re.fullmatch("[!-~]*", self._key):
            raise InputError("the API key holds a space or a character that no key has")
        login = [unquote(parts.username or ""), unquote(parts.password or "")]
        self._basic = base64.b64encode(":".join(login).encode()).decode() if any(login) else ""
        secrets = (self._key, self._basic, login[1] or login[0], *self._query.values())
        self._secrets = [each for each in secrets if len(each) >= _SHORTEST_SECRET]
        self._timeout, self._lock = timeout, Lock()
        self._opened: OpenAI | None = None

    @staticmethod
    def from_environment(url: str) -> str:
        """`url`, with the credentials that OPENAI_BASE_URL has for it, if any."""
        with suppress(InputError):
            if Endpoint(None, "", 1).url == url:
                return os.environ.get("OPENAI_BASE_URL") or url
        return url

    def check_key(self) -> None:
        if self.url == _OPENAI and not self._key:
            raise InputError("OpenAI needs a key: set OPENAI_API_KEY, or name another server with --base-url")

    def post(self, path: str, body: Json) -> Json:
        """The reply, which has at least one choice."""
        import httpx2
        import openai

        login = f"Basic {self._basic}" if self._basic else f"Bearer {self._key}" if self._key else openai.omit
        # Traces go to the host that the user named, and to no other.
        options: openai.RequestOptions = {"headers": {"Authorization": login}, "follow_redirects": False}
        try:
            response = self._sdk().post(path, cast_to=httpx2.Response, body=body, options=options)
        except openai.APIStatusError as error:
            response = error.response
        except openai.APIConnectionError as error:
            cause = error.__cause__
            if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
                raise Unreachable(self._safe(str(cause)) or "no connection") from None
            if isinstance(error, openai.APITimeoutError):
                raise TimedOut(f"no reply in {self._timeout:g} s") from None
            raise Outage("the connection broke") from None
        except httpx2.InvalidURL:
            raise InputError(f"{self.url} is not a valid address") from None
        try:
            reply = json.loads(response.content.decode("utf-8", "replace"))
        except (ValueError, RecursionError):
            reply = None
        status = response.status_code
        if response.is_success:
            if has_choices(reply):
                return dict(reply)
            if not isinstance(reply, dict) or not ("error" in reply or "choices" in reply):
                raise Unreachable("its reply is not a completion; most addresses end in /v1")
            # Gateways report a failure that came after they had sent their status.
            code = reply["error"].get("code") if isinstance(reply.get("error"), dict) else None
            status = code if isinstance(code, int) and code >= 400 else 502
        said = self._safe(_account(reply) or response.text)
        raise fault_of(status, said, response.headers, self.url, body["model"])

    def _sdk(self) -> "OpenAI":
        import openai

        with self._lock:
            self._opened = self._opened or openai.OpenAI(
                base_url=self.url,
                api_key=self._key or "unused",
                default_query=self._query,
                timeout=openai.Timeout(self._timeout, connect=min(self._timeout, _CONNECT_SECONDS)),
                max_retries=0,
            )
            return self._opened

    def _safe(self, text: str) -> str:
        """Servers repeat a key that they refuse, whole or by its ends."""
        for secret in self._secrets:
            text = text.replace(secret, MASK)
        words = (MASK if "***" in word else word for word in mask_secrets(text[:5000]).split())
        return "".join(filter(str.isprintable, " ".join(words)))[:_LONGEST_ACCOUNT]


def has_choices(reply: Any) -> bool:
    choices = reply.get("choices") if isinstance(reply, dict) else None
    return isinstance(choices, list) and bool(choices) and all(isinstance(each, dict) for each in choices)


def _account(reply: Any) -> str:
    reply = reply[0] if isinstance(reply, list) and reply else reply
    error = reply.get("error") or reply.get("detail") or reply if isinstance(reply, dict) else ""
    if isinstance(error, dict):
        named = (error.get(name) for name in ("code", "param", "message"))
        return ": ".join(each for each in named if isinstance(each, str) and each)
    if isinstance(error, list):  # a list of invalid fields, each of which may repeat the whole request
        return "; ".join(f"{each.get('loc')} {each.get('msg')}" for each in error if isinstance(each, dict))
    return str(error)
