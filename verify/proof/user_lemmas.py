"""A user's own lemmas: matched against terms as written, and trusted once their hypotheses hold."""

from __future__ import annotations

from verify.proof import lemmas, normal
from verify.proof.algebra.forms import Form
from verify.proof.context import Context
from verify.terms import Term, match, substitute


def rewrite(ctx: Context, term: Term) -> Form | None:
    for lemma in ctx.lemmas:
        found = match(lemma.left, term, lemma.left.free)
        if found is None or not lemma.right.free <= found.keys():
            continue
        values = {name: normal.normal(ctx, value) for name, value in found.items()}
        if lemmas.applies(ctx, lemma, values):
            # Its right side may hold its left again.
            others, ctx.lemmas = ctx.lemmas, tuple(x for x in ctx.lemmas if x is not lemma)
            try:
                lemmas.cite(ctx, lemma, values)
                return normal.normal(ctx, substitute(lemma.right, found))
            finally:
                ctx.lemmas = others
    return None
