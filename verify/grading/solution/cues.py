"""What the words around a statement say of it. They are matched in lower case.

No cue makes a step wrong: each only says which statements are claims, and which are answers.
"""

from __future__ import annotations

import re


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{words})(?![a-z])")


ARROW = "⇒"
JOINS = re.compile(r"[\s,]*(?:(?P<word>or|and)(?: also| else| when| at)?)?\s*")
LEADS_ON = _any(
    rf"{ARROW}|so|thus|hence|therefore|then|gives?|giving|gets?|yields?|means|becomes|i\.e|leav\w+"
)
SUPPOSES = re.compile(
    r"(?<![a-z])(?:if|when(?:ever)?|for(?: all| any| every| some)?|case(?: \w+)?|at|where|on|with"
    r"|since|as|because|suppos\w+(?: that)?|assum\w+(?: that)?|tak(?:e|ing)|try(?:ing)?|provided"
    r"|plug(?:ging)?(?: in)?|sub(?:stitut\w+|bing)?(?: in)?|put(?:ting)?|set(?:ting)?|test(?:ing)?"
    r"|(?:all|every|any|each)(?: \w+)? (?:integers?|numbers?|real)"
    r"|need|needs|requires?|contradicts|unless|base|using|given)[\s:.(]*$"
)
DEFINES = _any(
    r"let|defin\w+|denot\w+|put|writ\w+|call|substitut\w+|try|trying|take|choose|now|again|second"
    r"|next|other|with|where|antiderivative|say|guess|start\w*"
)
GUESSES = _any(r"start\w*|initial\w*|guess\w*|iterat\w+|try|trying")
ANOTHER = _any("other|another|also|second|one|first")
CITES = _any(
    r"(?:by|from|using|apply\w*|case of) [^.]{0,30}(?:exercise|problem|theorem|lemma|result)"
)
CHECKS = _any(r"check\w*|sanity|verif\w+|example|test\w*|confirm\w*|note that|compare")
DENIES = re.compile(
    r"(?:\bnot|n't|n’t|rather than|instead of|wrong to \w+|tempting to \w+|mistake to \w+)"
    r"(?: (?:just|simply|equal|to|be|use|say|write|that|the|same|as))*[^\w.)!?]*$"
)
REJECTS = _any(
    r"reject\w*|extraneous|spurious|impossible|invalid|discard\w*|exclud\w+|ignor\w+|fail\w*|false"
    r"|outside|out of|undefined|contradict\w*|no|not|never|cannot|can['’]?t|\w+n['’]t|✗|✘|n/a"
    r"|throw\w*|drop\w*|rul\w+ out|neglect\w*"
)
RESTRICTS = _any(r"must|only|positive|negative|domain|needs?|requires?|range|valid")
GIVES_UP = _any(
    r"out of time|stuck|not sure|no idea|give up|gave up|(?:don|didn|couldn|can)['’]?t"
    r"|(?:do|did|could) not|to do|todo|unfinished|still need"
)
FINISHES = _any(
    r"qed|q\.e\.d|∎|□|■|✓|as required|as desired|as claimed|shown|proved|proven|done|induction"
    r"|holds|true|follows|divisible|multiple|even|odd"
)
_IS = (
    r"(?:is|are|equals|must be|would be|will be|comes to|of|:)(?: (?:then|therefore|thus|just"
    r"|simply|equal to|given by|about|approximately|roughly|at|exactly|an?|the|only))*\W*$"
)
IS = re.compile(rf"(?<![a-z]){_IS}|:\W*$")
ANSWERS = re.compile(r"\b(?:answers?|ans|result|solution set)(?: (?:is|are|to|the|\w+ is))*\W*$")
SOLUTIONS = re.compile(r"\b(?:solutions?|roots?|answers?|ans)\b[^.§]{0,25}$")
CONCLUDES = re.compile(
    rf"(?:{ARROW}|\b(?:so|thus|hence|therefore|gets?|gives|giving|leaving|obtain|finally)"
    r"(?: (?:about|only|an?))*)\W*$"
)
# What follows these is only a part of the left side.
OPERATES = re.compile(
    r"\b(?:of|times|plus|minus|over|by|root|twice|half|choose|than|from|squared|mod|per|power)$"
)
ELSEWHERE = re.compile(r"\W*(?:otherwise|elsewhere|outside|else)\b")
DIRECTS = _any(r"down\w*|decreas\w+|fall\w*|drop\w*|shrink\w*|los[se]\w*|below|speed|left|back\w*")
ESTIMATES = _any(r"(?:confidence|credible|prediction) interval")
EXPANDS = _any(r"series|expansion|maclaurin|taylor|approximation")
NONE = re.compile(r"\b(?:no|never|not? any|impossible)\b(?: \w+){0,2}\W*$")
MODULO = re.compile(r"[\s(\\]*\bp?mod(?:ulo)?\b")
BASE_CASE = _any("base|basis|anchor")


def announces(words: str, name: str) -> bool:
    """Whether they end as "so the variance is" does, and not as "for the variance, E[p] is"."""
    return bool(
        re.search(
            rf"(?<!for the )(?<!of the )(?<!in the )(?<!to the )(?<!at the )\b{re.escape(name)}"
            rf"(?: of (?:§|\w|the \w+(?: \w+)?))?\s*(?:{_IS}|\W*$)",
            words,
        )
    )
