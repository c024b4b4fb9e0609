"""The readers. The first that recognises a file takes it."""

from claw_analytics.readers._source import Reader
from claw_analytics.readers.formats._claw_eval import ClawEvalReader
from claw_analytics.readers.formats._guard_log import GuardLogReader
from claw_analytics.readers.formats._langfuse import LangfuseReader
from claw_analytics.readers.formats._openclawbench import OpenClawBenchReader
from claw_analytics.readers.formats._otel import OpenTelemetryReader
from claw_analytics.readers.formats.atif._reader import AtifReader
from claw_analytics.readers.formats.chat._reader import ChatReader
from claw_analytics.readers.formats.claude_code._reader import ClaudeCodeReader
from claw_analytics.readers.formats.codex._reader import CodexReader
from claw_analytics.readers.formats.inspect_ai._archive import InspectArchiveReader
from claw_analytics.readers.formats.inspect_ai._reader import InspectReader
from claw_analytics.readers.formats.openclaw._reader import OpenClawReader
from claw_analytics.readers.formats.openclaw._store import OpenClawStoreReader
from claw_analytics.readers.formats.swe._mini_swe_agent import MiniSweAgentReader
from claw_analytics.readers.formats.swe._reports import SweBenchFiles
from claw_analytics.readers.formats.swe._swe_agent import SweAgentReader

READERS: tuple[type[Reader], ...] = (
    AtifReader,
    ClaudeCodeReader,
    ClawEvalReader,
    CodexReader,
    GuardLogReader,  # before OpenTelemetry, whose spans it may hold
    InspectReader,
    InspectArchiveReader,
    LangfuseReader,
    MiniSweAgentReader,
    OpenClawReader,
    OpenClawStoreReader,
    OpenClawBenchReader,
    OpenTelemetryReader,
    SweAgentReader,
    SweBenchFiles,
    ChatReader,  # last, since several formats hold lists of messages
)
