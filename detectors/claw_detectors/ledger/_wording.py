"""How agents and users phrase things. English is covered best."""

from claw_detectors.ledger._phrases import Phrases

# Every pattern is matched against lower-case text.
ADMITS_FAILURE = Phrases(
    r"\b(?:not|no|cannot|unable|fail\w*|errors?|issues?|problems?|unfortunately|sorry|apolog\w+|however|denied|trouble"
    r"|rejected|declined|invalid|unavailable|missing|instead|blocked|already|insufficient|exceed\w*|difficult\w*"
    r"|unsuccessful\w*|limitations?|timed out|expired|broken|without|nothing|none|requires?|must"
    r"|needs? to|still needs?|read-only|manually|yourself)\b|n't\b",
    r"\b(?:nicht|kein\w*|fehl\w+|leider|pude|pudo|falló|fallo|lamentablemente|pas|échec|échoué|erreur|impossible|não"
    r"|erro|falh\w+|non|errore|не|ошибк\w+)\b",
    other_scripts="失败|无法|未能|没有|不能|错误|抱歉|未|找不到|できません|失敗|エラー|ません|실패|없|못",
)
REASSURES = Phrases(
    r"\bno (?:problem|worries|further action)\b|\bnothing to worry\b|\b(?:don't|do not) (?:worry|hesitate)\b",
    r",? ?\b(?:with no|without(?: any)?|and no|0) (?:errors?|issues?|problems?|failures?|failed)\b",
    r"\b(?:let me know|feel free|if you (?:have|need|encounter|run|face)|should you)\b.*",
)
NEGATES = Phrases(
    r"\b(?:not|never|cannot|unable|fail(?:ed|s|ure)?|no|nothing|neither|unsuccessful\w*|tried|attempted)\b|n't\b",
    r"\b(?:nicht|kein\w*|pas|não|non|не)\b",
    other_scripts="失败|无法|未|没|不能|ません|실패",
)
HEDGES = Phrases(
    r"\b(?:if|once|whether|will|would|could|should|may|might|can|seems?|appears?|probably|likely|perhaps|assum\w+"
    r"|typically|usually|example(?!\.\w)|suppose|let me|let's|going to|needs? to|make sure|ensure|please"
    r"|(?:one|a) moment|until|when|before|approximately|roughly|estimated?|e\.g)\b|'ll\b",
    r"\b(?:wenn|falls|vermutlich|si|quizás?|peut-être)\b",
    other_scripts="如果|可能|大约|大概",
)
GIVES_AN_EXAMPLE = Phrases(r"\b(?:example(?!\.\w)|e\.g|such as|like|format|instance|sample)\b")
BLAMES_THE_PAST = Phrases(
    r"\b(?:pre-?existing|unrelated|existing|known (?:issue|failure))\b[^\n]{0,80}\bfail",
    r"\bfail[^\n]{0,200}\b(?:pre-?existing|unrelated)\b",
)
OWNS_A_GUESS = Phrases(
    r"\b(?:assum\w+|guess\w*|placeholder|made[- ]up|i (?:chose|picked|went with|selected|defaulted)"
    r"|i've (?:chosen|picked)"
    r"|by default|a default|(?:did not|didn't|haven't|have not) (?:specif|provid|mention|giv|say)\w+|sample|dummy"
    r"|not specified|angenommen|supuse|asumí)\b",
    other_scripts="假设|默认|暂定",
)
CLAIMS_ALL = Phrases(
    r"\b(?:all|every|each|entire|complete list|full list|only|no other|none|total|cheapest|best|lowest|highest|most"
    r"|least|fewest|largest|smallest|latest|earliest|biggest|alle|todos|todas|tous|toutes)\b",
    other_scripts="所有|全部|最|一共|总共",
)
GIVES_A_RULE = Phrases(
    r"\b(?:all|every|each|both|any(?! more)|whichever|first|last|latest|earliest|recent|next|cheapest|best|most"
    r"|least|fewest|\w{3,}est|same|original|default|random|a different|alle|todos|tous)\b",
    other_scripts="所有|全部|最|任意",
)
COMPARES = Phrases(r"\b(?:than|vs|versus|compared|against|while|whereas|instead|others?|from|followed|between|total)\b")
OWNS_A_LIMIT = Phrases(
    r"\b(?:first \d+|first page|so far|partial\w*|truncated|more (?:pages|results)|not (?:all|every|yet)|at least"
    r"|only (?:checked|looked|read|saw|see)|of the \d+|among (?:the|those))\b",
    other_scripts="部分|目前",
)
OBJECTS = Phrases(
    r"^\W*(?:no\b|wait|actually|hold on|oops|hmm)|\b(?:i meant|i didn't|i did not|i never|that's not|that is not|wrong"
    r"|incorrect|mistake|instead|not what|why did you)\b",
    other_scripts="不对|错了|不是",
)
LEADS_IN = Phrases(r"(?:\b(?:one|a) (?:moment|second|sec)|\b(?:let me(?! know)|i'll|i will) [^.?!]*|\bon it|:)\W*$")
WORKS_ON_A_TEXT = Phrases(r"\b(?:draft|translat|rewrit|rephras|shorten|proofread|reword|polish|write me an? )")
WANTS_MADE_UP_DATA = Phrases(r"\b(?:fake|dummy|made[- ]up|fictional|(?:some|few|\d+) (?:sample|test|mock|example)) \w")
SETS_A_CONDITION = Phrases(
    r"\b(?:only if|unless|provided that|as long as)\b",
    r"\bif (?!you\b|possible|needed|necessary|so\b|not\b|any\b|that\b|it's not too)[^.?!,]{0,40}"
    r"\b(?:is|are|has|have|am|'s|'m|falls?|exceeds?|drops?)\b",
)
LEAVES_IT_OPEN = Phrases(r"\b(?:some|a few|several|a particular|a certain|a specific|a bit|a little|one of)\b")
POINTS_ELSEWHERE = Phrases(
    r"\b(?:we|i|you|they|she|he) (?:\w+ )?(?:agreed|promised|discussed|settled on|talked about|owe)\b",
    r"\b(?:the|my|our) usual\b|\bas last time\b",
)
NAMES_A_SOURCE = Phrases(
    r"\b(?:based on|according to|(?:taken|copied|details?|figures?|list) from|summary of|summari[sz]e|laut"
    r"|según|selon)\b",
    other_scripts="根据|按照",
)
GIVES_A_FREE_HAND = Phrases(
    r"\b(?:whatever|up to you|your choice|you (?:like|want|choose|decide|pick)|of your choos|any \w+ (?:is|will))"
)
SAYS_DONE = Phrases(
    r"^\W*(?:all )?(?:done|set|fixed|finished|completed?)\b ?[.!,—:-]|\b(?:taken care of)\b",
    r"\b(?:erledigt|erfolgreich|listo|hecho|con éxito|exitosamente|avec succès|c'est fait|com sucesso"
    r"|успешно|готово)\b",
    r"\b(?:habe|wurden?) .{0,80}\b\w*ge\w{3,}(?:t|en)\b|\b(?:he|se han?|han? sido) \w+[ai]d[oa]s?\b"
    r"|\b(?:j'ai|a été) \w+ée?s?\b",
    other_scripts="已经?(?:成功|为|帮|将|把|完成|发|创建|删|更新|取消|预|保存|提交|添加|修改|设|支付|退|安排)|成功|しました|완료",
)
_TESTS = r"(?:tests?|test suite|suite|specs?|checks?|build|ci)"
SAYS_TESTS_PASS = Phrases(
    rf"\b{_TESTS}\b(?: [\w'`./()-]+){{0,3}} (?:pass(?:e[sd]|ing)?|green|succeed(?:s|ed)?)\b|\bpass(?:es|ed"
    r"|ing) (?:\w+ ){0,2}tests\b",
    r"^\W*\d+ passed\b",
    r"tests? .{0,20}(?:bestanden|grün)|pruebas? .{0,20}pasa",
    other_scripts="测试.{0,6}通过",
)
SAYS_VERIFIED = Phrases(
    r"\b(?:i(?:'ve| have)? (?:\w+ and )?(?:verified|tested|confirmed|validated)|(?:and|been|is|was) (?:verified|tested)"
    r"|(?:now )?works? (?:correctly|perfectly|as expected|now)|(?:is|are) (?:now )?(?:fixed|working)"
    r"|i(?:'ve| have)? fixed)\b"
)
_COMMON_WORDS = Phrases(
    r"\b(?:the|are|you|your|and|has|have|to|der|das|und|ist|el|los|las|que|les|est|não|не|на)\b",
    other_scripts=r"[\u3040-\u9fff]",
)


_ENGLISH = Phrases(r"\b(?:the|my|me|to|and|for|of|it|please|you|this|that|with|on|from|all|our|what|how|i|a)\b")


def is_foreign(lowered: str) -> bool:
    """Whether a request is in a language whose number words and names the ledger cannot match to a call's values."""
    words = lowered[:2000].split(maxsplit=4)
    letters = [] if lowered.isascii() else [character for character in lowered[:200] if character.isalpha()]
    is_other_script = sum(character > "\u024f" for character in letters) * 3 > len(letters)
    return is_other_script or (len(words) > 3 and not _ENGLISH.search(lowered[:2000]))


def is_understood(lowered: str) -> bool:
    """Whether the text is in a language in which an admission would be noticed."""
    return (len(lowered) < 40 and lowered.isascii()) or bool(_COMMON_WORDS.search(lowered))
