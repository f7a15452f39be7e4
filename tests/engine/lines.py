from verify.engine import Options, judge
from verify.reading import notation_of, read
from verify.results import Fact


def judged(line, **options):
    """`line` is facts with semicolons between, then @, then the claim."""
    facts, claim = line.split("@")
    facts = [fact for fact in facts.split(";") if fact.strip()]
    notation = notation_of([*facts, claim])
    known = [Fact(read(fact, notation)) for fact in facts]
    return judge(read(claim, notation), known, Options(**options))
