"""The shortcuts of masking give what its patterns alone give."""

import re
import sys
from random import Random

import polars as pl

from claw_analytics.report._run_mask import is_plain
from claw_analytics.report._safe_text import shown
from claw_detectors import _masking
from claw_detectors._masking import _BY_NAME, _BY_SHAPE, _FRAGMENT, MASK, mask_known, mask_secrets, secrets_in

NAMES = [
    *"password passwd passphrase passcode secret secret_key secret-access-key secretaccesskey token api_key".split(),
    *"apikey access-key private_key credential credentials cvv cookie card_number security-code otp ssn pin".split(),
    *("pin_code", "pincode", "secret access key", "api key", "card number"),
]
LINKS = [":", "=", " = ", '": "', '\\": \\"', " ", " is ", " '", " is `", " \\'", "\t", "s "]
SHAPES = [
    *"sk- sk_live_ rk_test_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxb- xoxs- hf_ npm_ pypi- AIza ya29.".split(),
    *"AKIA ASIA eyJ 123456789:AA hooks.slack.com/services/ discord.com/api/webhooks/ db://app: x://:".split(),
    *("-----BEGIN RSA PRIVATE KEY-----", "Bearer ", "bearer ", ": Basic ", "'Basic "),
    *("mysqldump -p", "mariadb x -p", "sshpass -p ", "redis-cli -a ", "curl -u me:", "curl x --user 'me:"),
]
VALUES = ["1234", "٣٤٥٦", "word", "null", "AB12CD34EF56GH78" * 2, "éa7" * 11, "pw7@host", "x\x1c9", MASK, ""]
GLUE = ["", "", " ", "\n", "\r\n", "\\n", "_", "x", "İ", "ß", "Σ", '"', ";", "\x85", "\u202e"]
ODD_CASES = {"i": "IİıI", "s": "Sſ", "k": "K\u212a"}


def texts(n):
    random = Random(0)

    def recased(word):
        return "".join(random.choice(ODD_CASES.get(e, e.upper())) if random.random() < 0.1 else e for e in word)

    def part():
        start = recased(random.choice(NAMES)) + random.choice(LINKS) if random.random() < 0.5 else random.choice(SHAPES)
        return random.choice(GLUE) + start + random.choice(VALUES)

    return ["".join(part() for _ in range(random.choice([1, 1, 1, 3]))) for _ in range(n)]


def test_the_hints_lose_no_match():
    for text in texts(10_000):
        assert mask_secrets(text) == _BY_NAME.sub(lambda m: f"{m[1]}{m[2] or ''}{MASK}", _BY_SHAPE.sub(MASK, text))
        named = [m[0][len(m[1]) + len(m[2] or "") :].rstrip("\\") for m in _BY_NAME.finditer(text)]
        assert secrets_in(text) == {each for each in _BY_SHAPE.findall(text) + named if len(each) >= 4}


def test_a_text_that_polars_finds_plain_is_shown_as_it_is():
    plain = pl.DataFrame({"text": texts(10_000)}).filter(is_plain(pl.col("text")))["text"]
    assert plain.len() > 300
    for text in plain:
        assert (shown(text), shown(text[:-2]), secrets_in(text)) == (text, text[:-2], set())


def test_folding_keeps_every_place_and_agrees_with_the_patterns_on_what_is_a_letter():
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    folded = _masking._folded(everything)
    assert len(folded) == len(everything)
    for match in re.finditer("(?i)[a-z]", everything):
        assert folded[match.start()].isascii() and re.fullmatch(f"(?i){folded[match.start()]}", match[0])


def test_looking_for_pieces_loses_no_part_of_a_known_secret():
    random = Random(1)
    for _ in range(1_000):
        secrets = ["".join(random.choices("abcXYZ1234-ΣςİK.", k=random.randint(3, 14))) for _ in range(2)]
        part = secrets[0][random.choice([0, 0, 1, 2, 3, 4]) :][: random.choice([6, 7, 14])]
        expected = excerpt = f"see {random.choice([part, part.upper(), part.lower()])}{random.choice(' …a')}"
        for secret in sorted(secrets, key=lambda secret: (-len(secret), secret)):
            if secret.lower() in expected.lower():
                expected = re.sub(rf"(?i)(?<!\w){re.escape(secret)}(?!\w)", MASK, expected)
        for word in reversed(list(_FRAGMENT.finditer(expected))):
            if any(word[0].lower() in secret.lower() for secret in secrets):
                expected = expected[: word.start()] + MASK + expected[word.end() :]
        assert mask_known(excerpt, secrets) == expected
