"""The words by which authors say what a formula is for. All are matched in lower case."""

from __future__ import annotations

import re


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})(?!\w)")


# It is quoted as a mistake, or only put as a question.
DENIES = _any(
    r"wrong\w*|false\w*|incorrect\w*|mistaken\w*|(?:common|typical|classic|the|a) "
    r"(?:mistake|error) (?:is|would|of|here)|fallacy|erroneous\w*|tempting|naive\w*|whether"
    r"|contradiction|absurd|impossible|no solutions?"
    r"|(?:not|n't|n’t|never|cannot) (?:\w+ )?(?:true|the case|holds?|valid|correct|follows?"
    r"|an identity)"
)
# These deny only what comes after them.
FORBIDS = _any(
    r"(?:not|n't|n’t|never|cannot) (?:\w+ )?(?:write|say|conclude|claim|imply|implies|mean|have"
    r"|assume)"
)
OTHER_NUMBERS = _any(
    r"modulo|mod|binary (?:arith|add)\w+|in binary|hexadecimal|boolean|finite field"
    r"|characteristic (?:two|three|\d|§)"
)
# It leans on something that is put only in words.
PROPERTY = _any(
    r"(?:sums?|adds?|integrates?) (?:up )?to|normali[sz]ed|orthogonal\w*|orthonormal|idempotent"
    r"|uncorrelated|(?:an|is|are) (?:even|odd)|periodic|indicator|cent(?:e?red)"
    r"|identical|equilibrium|steady state|first order|roots? of unity|in degrees"
    r"|unit (?:length|norm)|mean zero|zero mean|up to|ignoring|neglecting|dropping"
)
BECAUSE = _any(r"since|because|by (?:assumption|hypothesis|construction|symmetry)")
UNIVERSAL = _any(r"for (?:all|every|any)|identity|identically equal|always")
NEGATES = _any(r"not|cannot|never|\w+n't|\w+n’t|unless|fails?|diverges|undefined")
# It holds in one case only.
SUPPOSES = _any(
    r"if|when|whenever|cases?|under|otherwise|for (?:example|instance)|e\.g"
    r"|(?:^|since |but |and )at$"
)
ONLY_WHEN = re.compile(r"\W*(?:\w+ly |only |just )?(?:when|if|iff|at)\b")
# It holds on part of the range.
CONFINES = _any(
    r"cases?|between|exceed\w*|left|right|above|below|beyond|inside|outside|within|otherwise|large\w*"
    r"|small\w*|less|greater|more than|at (?:least|most)|near|close to|tail|interval|range|region"
    r"|negative|positive|even|odd|enough|sufficiently|eventually|onwards?"
)
EXTREMES = _any(
    r"m(?:ax|in)im\w+|extrem\w+|optim\w+|stationary|critical|to zero|first-order|mode|mles?"
)
EVENTUALLY = _any(r"sufficiently|(?:large|small) enough|eventually|for (?:all )?(?:large|small)")
SUBSTITUTES = _any(r"substitut\w+|change of variables?|let|put\w*|set\w*|with")
PARITY = _any(r"even|odd")
# It is laid down, and so needs no proof.
STIPULATES = _any(
    r"let|assum\w+|suppos\w+|hypothes\w+|defin(?:e|es|ing)|denot\w+|set|sets|setting|put|putting"
    r"|consider|given(?! by| as| in)|if|when|whenever|choose|fix|requir\w+|needs?|want|must"
    r"|constraints?|conditions?|subject to|satisf\w+"
)
# It is true only for the values that are sought.
SOLVES = _any(
    r"solv\w+|solutions?|roots?|equat(?:e|es|ing)|(?:the|an|this|following|quadratic) equations?"
    r"|systems?|such that|so that|find|determine|matching|inequality|exists?|some|curve|line|circle"
)
SETS_A_PROBLEM = re.compile(r"\bsolve(?: the(?: \w+)? equation)?:?$")
SYSTEM = _any(r"systems?|simultaneous\w*|constraints|conditions|equations|following two|both")
# A name may now stand for something else.
REDEFINES = _any(
    r"let|(?:re)?defin(?:e|es|ing)|instead|new|another|different|suppos\w+|assum\w+|consider|take"
    r"|choose|if|when|cases?|example|instance|exercise|under|set|setting|put|updat\w+|replac\w+"
    r"|for §|with §|at §|second|next|other|general\w*|normali[sz]\w+|approximat\w+|ignor\w+"
    r"|dropp?\w*|up to|rescal\w+|reparam\w+|shift\w*|build|correct\w*"
    r"|(?:un)?biased|adjusted|modified|weighted|pooled|version|variant|alternative\w*|limit"
    r"|distribution (?:is|reads)|defined as|above|below|outside|beyond|otherwise|elsewhere"
    r"|while|whereas|(?:to|from) the (?:left|right)|part|question|^and$|two|lines?|curves?"
)
# The same calculation goes on.
CONTINUES = _any(
    r"thus|hence|therefore|so|then|now|finally|simplif\w+|expand\w*|rearrang\w+|rewrit\w+|becomes?"
    r"|substitut\w+|insert\w*|plugg\w+|using|appl\w+|gives?|giving|yield\w*|get|obtain|arrive"
    r"|have|find|follows|equivalent\w*|i\.e|that is|or|reduces|evaluat\w+|factor\w*|collect\w*"
    r"|combin\w+|cancel\w*|multipl\w+|divid\w+|completing|written|expressed|develop\w*"
)
SO = re.compile(r"§,? (?:and )?(?:so(?: that)?|hence|thus|whence|giving|which gives|i\.e\.,?)$")
QUOTES = _any(r"distribution (?:is|reads)|defined as|recall|states|formula")
# It is still to be shown.
PROMISES = _any(
    r"(?:to|will|shall|must|now|first) (?:show|prove|verify|establish)|we claim"
    r"|^\W*(?:show|prove|verify) that"
)
CONCLUDES = _any(r"then|thus|hence|therefore|it follows|we (?:have|get|obtain|find|see)|gives")
ASSERTS = re.compile(r"(?:^|\b(?:is|that|and|by|holds)|[,:§])\W*$")
EXPLAINS = _any(r"where|with|for")


def clause(lead: str) -> str:
    """What is left of a sentence after its last "then"."""
    return CONCLUDES.split(lead)[-1]
