"""One Chromium for the whole process. Playwright is bound to the thread that started it, so it has its own."""

import atexit
import os
import shutil
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any, TypeVar

from claw_taxonomy import InputError

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

T = TypeVar("T")
_FLAGS = "gpu quic background-networking component-update sync smooth-scrolling".split()
_NAMES = ("chromium", "chromium-browser")
_SECONDS_TO_STOP = 10
_GET_PLAYWRIGHT = "the phone needs Playwright. Install the `phone` extra: in a checkout, pip install '.[phone]'"
_GET_CHROMIUM = "install Chromium, or run `playwright install chromium`, or name the program in CLAW_CHROMIUM"
_Job = tuple[Callable[[], Any], Future[Any]]


class Chromium:
    def __init__(self) -> None:
        self._lock = Lock()
        self._thread: Thread | None = None
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None

    def run(self, job: Callable[[], T]) -> T:
        """On the browser's thread."""
        outcome: Future[T] = Future()
        with self._lock:
            if not (self._thread and self._thread.is_alive()):  # it is not, after a fork
                self._jobs, self._playwright, self._browser = SimpleQueue(), None, None
                # A daemon, since Python waits for other threads before it runs `atexit`.
                self._thread = Thread(target=self._work, name="phone-browser", daemon=True)
                self._thread.start()
            self._jobs.put((job, outcome))
        return outcome.result()

    def browser(self) -> "Browser":
        """For jobs alone. It is started if it has not been, or if it has died."""
        if self._browser is None or not _answers(self._browser):
            self._shut_down()
            self._browser = self._launch()
        return self._browser

    def stop(self) -> None:
        with self._lock:
            if self._thread and self._thread.is_alive():
                self._jobs.put(None)
                self._thread.join(_SECONDS_TO_STOP)

    def _work(self) -> None:
        while item := self._jobs.get():
            job, outcome = item
            try:
                outcome.set_result(job())
            except Exception as error:
                outcome.set_exception(error)
        self._shut_down()

    def _launch(self) -> "Browser":
        try:
            from playwright.sync_api import Error, sync_playwright
        except ImportError:
            raise InputError(_GET_PLAYWRIGHT) from None
        program = _program()
        self._playwright = sync_playwright().start()
        flags = ["--no-first-run", *(f"--disable-{each}" for each in _FLAGS)]
        try:
            return self._playwright.chromium.launch(executable_path=program, args=flags)
        except Error as error:
            cause = error.message.partition("\n")[0]
            raise InputError(f"the phone's browser did not start ({cause}); {_GET_CHROMIUM}") from None

    def _shut_down(self) -> None:
        browser, playwright, self._browser, self._playwright = self._browser, self._playwright, None, None
        if browser:
            with suppress(Exception):
                browser.close()
        if playwright:
            with suppress(Exception):
                playwright.stop()


def _program() -> str | None:
    """None stands for Playwright's own."""
    if not (named := os.environ.get("CLAW_CHROMIUM")):
        return next(filter(None, map(shutil.which, _NAMES)), None)
    if found := shutil.which(named):
        return found
    raise InputError(f"CLAW_CHROMIUM is {named!r}, which is no program; {_GET_CHROMIUM}")


def _answers(browser: "Browser") -> bool:
    # `is_connected` alone learns of a death only during the next call.
    try:
        if browser.is_connected():
            browser.new_browser_cdp_session().detach()
    except Exception:
        return False
    return browser.is_connected()


CHROMIUM = Chromium()
atexit.register(CHROMIUM.stop)


def require_browser() -> None:
    """Starts the browser, or says what to install."""
    CHROMIUM.run(CHROMIUM.browser)
