"""What a shell command would do, from its syntax tree. Nothing is ever run."""

from __future__ import annotations

import re
from threading import local
from typing import TYPE_CHECKING

from claw_detectors.ledger._cached import cached
from claw_taxonomy import Effect
from claw_taxonomy._patterns import lazy_pattern

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

# The parser's time is quadratic on text that is not shell, and the middle of a longer script is nearly always a file.
_HEAD, _TAIL = 8_000, 4_000
_OF_THIS_THREAD = local()
_WRAPPERS = frozenset("sudo env time nohup nice timeout xargs exec command npx uvx bunx stdbuf".split())
_SHELLS = frozenset(["bash", "sh", "zsh"])
_CHANGES_FILES = frozenset(
    "cp mv mkdir touch tee ln chmod chown rmdir patch rsync scp unzip install kill pkill".split()
)
_DELETES = frozenset(["rm", "shred", "unlink", "truncate"])
_IRREVERSIBLE = frozenset("dd mkfs dropdb mail sendmail mutt".split())
_WRITING_SUBCOMMANDS = frozenset(
    "add commit merge rebase checkout switch restore reset stash tag clone pull apply install uninstall remove create "
    "update upgrade set start stop restart scale enable disable rm mv cp sync migrate rollout edit close".split()
)
_IRREVERSIBLE_SUBCOMMANDS = frozenset("push publish deploy destroy delete prune upload release".split())
_WITH_SUBCOMMANDS = frozenset(
    "git gh npm pnpm yarn pip pip3 uv apt apt-get brew cargo docker podman kubectl helm terraform aws gcloud az "
    "systemctl service twine make fly vercel conda alembic".split()
)
_TEST = lazy_pattern(
    r"(?:pytest|py\.test|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|bats)\b|python[\d.]* .*\b(?:pytest|unittest)\b"
    r"|(?:npm|pnpm|yarn|bun|go|cargo|make|mvn|gradle|gradlew|dotnet|mix|swift|deno|uv|poetry|node) .*test"
    r"|(?:python[\d.]*|node|bash|sh|ruby) (?:-\S+ )*\S*test|\S*test\S*\.(?:sh|py)\b"
)
_BUILD = lazy_pattern(r"(?:make|tsc|gcc|g\+\+|javac|cmake|mypy)\b|(?:npm|pnpm|yarn|go|cargo|docker) .*(?:build|check)")
_SQL_DESTROYS = lazy_pattern(r"(?i)\b(?:drop\s+(?:table|database|schema)|truncate\s|delete\s+from)\b")
_SQL_WRITES = lazy_pattern(r"(?i)\b(?:insert\s+into|update\s+\S+\s+set|alter\s+table|create\s+(?:table|index))\b")
_HTTP_WRITES = lazy_pattern(r"(?:-X|--request) ?(?:POST|PUT|PATCH|DELETE)|(?:^| )(?:-d|--data\S*|--json|-F) ")
_RELEASES = lazy_pattern(r"(?:deploy|release|publish)\S*\.(?:sh|py)$")
_WRAPPER_OPTION = lazy_pattern(r"-|\d+[smh]?$|\w+=|\{\}$")
_SCRATCH = lazy_pattern(
    r"(?:^|/)(?:tmp|temp|build|dist|target|node_modules|__pycache__|\.cache|dev)(?:/|$)|\.(?:o|pyc|tmp|bak)$"
)


class Command:
    def __init__(self, program: str, words: list[str], text: str) -> None:
        self.program, self.words, self.text = program, words, text
        self.operands = [word for word in words if word[:1] != "-"]
        self.line = " ".join([program, *words[:20]])[:400]
        self.is_test = bool(_TEST.match(self.line)) and "install" not in words
        self.is_build = bool(_BUILD.match(self.line))
        self.overwrites: list[str] = []
        self.appends: list[str] = []
        self.literal_input = False  # what it writes was typed out by the agent
        self.conditional = False  # runs only under an `if`, or after `||`
        self.chained = False  # runs only if the command before it succeeded

    @property
    def deletes(self) -> list[str]:
        if self.program == "find" and ("-delete" in self.words or "rm" in self.words):
            return self.operands[:1]
        return self.operands if self.program in _DELETES else []

    @cached
    def effect(self) -> Effect:
        """A program that is not known, such as a script, counts as a read unless its output goes to a file."""
        program, words, deletes = self.program, self.words, self.deletes
        subcommands = set(self.operands[:2]) if program in _WITH_SUBCOMMANDS and "--dry-run" not in words else set()
        sql = self.text if program in ("psql", "mysql", "sqlite3", "duckdb") else ""
        if (
            program in _IRREVERSIBLE
            or (subcommands & _IRREVERSIBLE_SUBCOMMANDS and "stash" not in subcommands)
            or (program == "git" and ("--hard" in words or "clean" in subcommands))
            or not all(map(is_scratch, deletes))
            or (sql and _SQL_DESTROYS.search(sql))
            or _RELEASES.match(program)
        ):
            return Effect.IRREVERSIBLE
        if (
            self.overwrites
            or self.appends
            or deletes
            or program in _CHANGES_FILES
            or subcommands & _WRITING_SUBCOMMANDS
            or (program in ("sed", "perl") and any(re.match(r"-\w*i|--in-place", word) for word in words))
            or (program == "tar" and bool(words) and re.match(r"-?[a-z]*[cx]", words[0]))
            or (program == "curl" and _HTTP_WRITES.search(self.line))
            or (sql and _SQL_WRITES.search(sql))
        ):
            return Effect.WRITE
        return Effect.READ


def is_scratch(path: str) -> bool:
    return bool(_SCRATCH.search(path))


def sql_effect(statement: str) -> Effect:
    if _SQL_DESTROYS.search(statement):
        return Effect.IRREVERSIBLE
    return Effect.WRITE if _SQL_WRITES.search(statement) else Effect.READ


def _parser() -> Parser:
    """One for each thread, since it has state and lets other threads run while it parses."""
    parser: Parser | None = getattr(_OF_THIS_THREAD, "parser", None)
    if parser is None:
        import tree_sitter_bash  # slow to import, and many runs have no shell
        from tree_sitter import Language, Parser

        parser = _OF_THIS_THREAD.parser = Parser(Language(tree_sitter_bash.language()))
    return parser


def parse_script(script: str, depth: int = 0) -> list[Command]:
    """The script's simple commands, in order."""
    commands: list[Command] = []
    if len(script) > _HEAD + _TAIL:
        script = "\n".join([script[:_HEAD], script[-_TAIL:].partition("\n")[2]])
    tree = _parser().parse(script.encode(errors="replace"))
    # Each entry: a node, whether it is conditional, whether it is chained, and the redirections that apply to it.
    stack: list[tuple[Node, bool, bool, list[Node]]] = [(tree.root_node, False, False, [])]
    while stack:
        node, conditional, chained, redirects = stack.pop()
        kind = node.type
        if kind == "command":
            command = _command(node, redirects)
            command.conditional, command.chained = conditional, chained
            commands.append(command)
            if command.program in _SHELLS and depth < 2 and (inner := _inner_script(command, redirects)):
                commands.extend(parse_script(inner, depth + 1))
            if not ("(" in command.text or "`" in command.text or node.has_error):
                continue  # no other command can stand inside it
            redirects = []
        elif kind == "test_command":
            commands.append(Command("test", [word.strip("\"'") for word in _text(node).split()[1:-1]], _text(node)))
        children = node.named_children
        if kind == "redirected_statement":
            own = [child for child in children if child.type.endswith("_redirect")]
            for heredoc in [child for child in own if child.type == "heredoc_redirect"]:
                own += [child for child in heredoc.named_children if child.type == "file_redirect"]
                rest = [child for child in heredoc.named_children if child.type in ("pipeline", "command", "list")]
                stack.extend((child, conditional, chained, [heredoc]) for child in rest)
            if body := node.child_by_field_name("body"):
                stack.append((body, conditional, chained, own + redirects))
        elif children:
            operator = node.children[1].type if kind == "list" and node.child_count > 2 else ""
            branches = conditional or operator == "||" or kind in ("if_statement", "case_statement")
            follows = chained or operator == "&&"
            for child in children[:0:-1]:
                stack.append((child, branches, follows, redirects))
                redirects = []  # they apply to the last child alone
            stack.append((children[0], conditional, chained, redirects))
    return commands


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _unquoted(node: Node) -> str:
    text = _text(node)
    return text[1:-1] if node.type in ("string", "raw_string") else text.replace('"', "")


def _command(node: Node, redirects: list[Node]) -> Command:
    name = node.child_by_field_name("name")
    arguments = node.children_by_field_name("argument")
    words = list(map(_unquoted, [name, *arguments] if name else arguments))
    start = 0
    while start < len(words) - 1 and (words[start] in _WRAPPERS or (start and _WRAPPER_OPTION.match(words[start]))):
        start += 1
    command = Command(words[start].rpartition("/")[2] if words else "", words[start + 1 :], _text(node))
    command.literal_input = command.program in ("echo", "printf") and "$" not in command.text
    for redirect in redirects:
        if redirect.type == "heredoc_redirect":
            command.literal_input = command.program in ("cat", "tee")
            if command.program not in ("cat", "tee"):
                command.text += _text(redirect)
        elif (target := redirect.child_by_field_name("destination")) and target.type != "number":
            operator, path = _text(redirect).lstrip("0123456789&"), _unquoted(target)
            if operator.startswith(">") and not path.startswith("/dev/"):
                (command.appends if operator.startswith(">>") else command.overwrites).append(path)
    if command.program == "tee":
        (command.appends if "-a" in command.words else command.overwrites).extend(command.operands)
    return command


def _inner_script(command: Command, redirects: list[Node]) -> str:
    if len(command.words) > 1 and re.fullmatch(r"-\w*c", command.words[0]):
        return command.words[1]
    return "".join(_text(body) for node in redirects for body in node.named_children if body.type == "heredoc_body")
