"""The words that bear on a formula, matched in lower case, with § for another formula.

They are evidence, weighed beside the mathematics. Only an explicit denial overrules it.
"""

from __future__ import annotations

import re
from functools import cache

from verify.documents.clues import Clue, present
from verify.documents.elaboration.passages import Passage

# It is quoted as a mistake.
_DENIES = (
    r"wrong\w*|false(?!.(?:posi|nega|alarm|discover))\w*|incorrect\w*|mistaken\w*"
    r"|(?:common|typical|classic|the|a) "
    r"(?:mistake|error) (?:is|would|of|here)|(?:find|spot) the (?:error|mistake|flaw)|extraneous"
    r"|fallacy|erroneous\w*|tempting|contradiction|absurd"
    r"|impossible|no solutions?|(?:not|n't|n’t|never|cannot) (?:\w+ )?(?:true|the case|holds?"
    r"|valid|correct|follows?|an identity)|falsch\w*|widerspruch|faux|fausse|fals[oa]|неверно"
    r"|間違|誤り|错误"
)
# These deny, or put as a question, only what comes after them.
_FORBIDS = (
    r"(?:not|n't|n’t|never|cannot) (?:\w+ )?(?:write|say|conclude|claim|imply|implies|mean|have"
    r"|assume)|whether\W*$"
)
_ASKS_FOR = r"why|how|what"  # and so takes the formula for granted
OTHER_NUMBERS = (
    r"modulo|mod|binary (?:arith|add)\w+|in binary|hexadecimal|boolean|finite field"
    r"|characteristic (?:two|three|\d|§)|in base (?!10)\d+|reciprocity|(?:legendre|jacobi) symbol"
    r"|floating.point|(?:double|single) precision|unsigned|two.s complement|xor"
)
STIPULATES = (
    r"let|assum\w+|suppos\w+|hypothes\w+|defin(?:e|es|ing)|denot\w+|set|sets|setting|put|putting"
    r"|consider|given(?! by| as| in)|if|when|whenever|choose|fix|requir\w+|needs?|want|must"
    r"|constraints?|conditions?|subject to|satisf\w+|such that"
    r"|sei|seien|wenn|falls|angenommen|soit|si|supposons|sea|seja|se|sia|пусть|если|设|假设|若|令"
)
SOLVES = (
    r"solv(?:e|ing)|equat(?:e|es|ing)|roots? of|solutions? (?:of|to)"
    r"|find [^.]* (?:such that|for which)"
    r"|lös\w+|résou\w+|resolv\w+|resuelv\w+|risolv\w+|реши\w+|解方程|求解"
)
# It holds in one case only.
OPENS_A_CASE = (
    r"if|when|whenever|cases?|under|otherwise|for (?:example|instance)|e\.g"
    r"|(?:^|since |but |and )at$|^\W*for$|wenn|falls|fall|si|cas|caso|se|если|若|当"
)
GUARDS = r"(?:for|on|für|pour|para) ?$"  # what is defined in the rest of its sentence
EXPLAINS = r"where|here|used?|using|recall\w*|since|because|not(?:e|ing)"
ALTERS_A_DENSITY = r"truncat\w+|censor\w+|up to|ignoring|dropping|unnormali[sz]ed|kernel"
PARITY = r"even|odd"
# It leans on something that is put only in words.
_QUALIFIES = (
    r"(?:sums?|adds?|integrates?) (?:up )?to|normali[sz]ed|orthogonal\w*|orthonormal|idempotent"
    r"|uncorrelated|even|odd|periodic|indicator|cent(?:e?red)|identical|equilibrium|at rest"
    r"|steady state|first order|roots? of unity|degrees|unit (?:length|norm)|mean zero|zero mean"
    r"|up to|ignoring|neglecting|dropping|truncat\w+|censor\w+|sufficiently|eventually"
    r"|(?:large|small) enough|for (?:all )?(?:large|small)|remainder|nearest|round\w*|symmetry"
    r"|by assumption"
)
_REDEFINES = (
    r"(?:re)?defin(?:e|es|ing)|instead|new|another|different|example|instance|cases?|updat\w+"
    r"|replac\w+|second|other|general\w*|approximat\w+|rescal\w+|reparam\w+|(?:un)?biased"
    r"|modified|version|alternative\w*|beyond|outside|otherwise|elsewhere|while|whereas"
    r"|to the (?:left|right)|for §|with §|at §|^and$"
)
_UNIVERSAL = r"for (?:all|every|any)|identit(?:y|ies)|always|für alle|pour tout|para todo"
_NEGATES = r"not|cannot|never|\w+n't|\w+n’t|unless|fails?|diverges|undefined"
_PROMISES = (
    r"(?:to|will|shall|must|now|first) (?:show|prove|verify|establish)|we claim"
    r"|^\W*(?:show|prove|verify|check) that|(?:goal|aim) is|remains to|suffices"
    r"|zeig\w+|(?:dé)?montrons|demostrar|demuestr\w+|докаж\w+|доказать|求证"
)
_REWORKS = r"so|becomes|(?:simplif|expand|rewrit|rearrang|factor|combin|collect|substitut)\w+"
_OR = ",? ?(?:or|oder|ou|или|或)"
_CONCLUDES = (
    r"then|thus|hence|therefore|it follows|we (?:have|get|obtain|find|see)|gives|dann|alors"
)


@cache
def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-zà-ÿа-я])(?:{words})(?![a-zà-ÿа-я])")


def says(words: str, text: str) -> bool:
    return bool(_pattern(words).search(text))


def clause(lead: str) -> str:
    """What is left of a sentence after its last "then"."""
    return _pattern(_CONCLUDES).split(lead)[-1]


def _sentence(passage: Passage) -> str:
    return f"{passage.lead[-120:]} {passage.tail.partition('.')[0][:60]}"


def denies(passage: Passage) -> bool:
    """Whether the words say that the formula is false, or is not about ordinary numbers."""
    sentence = _sentence(passage)
    return (
        says(_DENIES, sentence)
        or (passage.tail.startswith("?") and not says(_ASKS_FOR, passage.lead))
        or says(OTHER_NUMBERS, sentence)
        or says(_FORBIDS, passage.lead[-120:])
    )


def asserts(passage: Passage) -> bool:
    """Whether the formula is offered as true, and not as a goal, a question or one of two."""
    if not passage.formula.display and says(_NEGATES, passage.lead[-30:]):
        return False
    is_either = re.search(rf"§{_OR}$", passage.lead) or re.fullmatch(_OR, passage.tail)
    return not (says(_PROMISES, passage.lead) or denies(passage) or is_either)


def stipulates(passage: Passage) -> bool:
    return says(STIPULATES, clause(passage.lead))


def supposes(passage: Passage) -> bool:
    """Whether "suppose" or "solve" governs this very formula, and not an earlier one."""
    own = re.split(r"§(?!,? ?(?:and|or)?$)|[,;](?! ?(?:and|or)?$)", clause(passage.lead))[-1]
    return says(f"{STIPULATES}|{SOLVES}", own[-60:])


def clues_in(passage: Passage) -> frozenset[Clue]:
    sentence = _sentence(passage)
    return present(
        {
            Clue.DENIED: denies(passage),
            Clue.QUALIFIED: says(_QUALIFIES, sentence),
            Clue.UNIVERSAL: says(_UNIVERSAL, sentence[-120:]),
        }
    )


def goes_on(passage: Passage) -> bool:
    """Whether the words since the last display are too few to change the subject, or rework it."""
    return len(passage.gap) <= 10 or says(f"{_CONCLUDES}|{_REWORKS}", passage.gap[-80:])


def redefines(passage: Passage) -> bool:
    return says(_REDEFINES, passage.gap[-200:])
