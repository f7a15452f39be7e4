"""Typst's names for symbols and functions, as LaTeX."""

from __future__ import annotations

from verify.documents.files.letters import MATRICES
from verify.terms.alphabet import LETTERS


def _table(text: str) -> dict[str, str]:
    """Each entry is names parted by `/`, and then their LaTeX; a name alone is its command too."""
    entries = (entry.split(maxsplit=1) for entry in text.replace("\n", " | ").split(" | "))
    return {
        name: entry[1].strip() if entry[1:] else f"\\{name}"
        for entry in filter(None, entries)
        for name in entry[0].split("/")
    }


SYMBOLS = {name: f"\\{name}" for name in LETTERS if name[:3] != "var"} | _table(
    r"""
    epsilon \varepsilon | epsilon.alt \epsilon | phi \varphi | phi.alt \phi | theta.alt \vartheta
    rho.alt \varrho | sigma.alt \varsigma | pi.alt \varpi | kappa.alt \varkappa | omicron o
    Alpha A | Beta B | Epsilon E | Zeta Z | Eta H | Iota I | Kappa K | Mu M | Nu N | Omicron O
    Rho P | Tau T | Chi X | planck/planck.reduce \hbar | dotless.i \imath | dotless.j \jmath
    arccos/arcsin/arctan/arg/cos/cosh/cot/coth/csc/deg/det/dim/exp/gcd/hom/inf/ker/lg/lim/liminf
    limsup/ln/log/max/min/sec/sgn/sin/sinh/sup/tan/tanh/Pr/Re/Im | mod \bmod | ctg \cot | tg \tan
    csch \operatorname{csch} | sech \operatorname{sech} | sinc \operatorname{sinc}
    lcm \operatorname{lcm} | tr \operatorname{tr} | id \operatorname{id} | im \operatorname{im}
    dif \,\mathrm{d} | Dif \,\mathrm{D} | partial/diff \partial | nabla/gradient \nabla
    laplace \Delta | oo/infinity \infty | aleph | emptyset/nothing \emptyset | degree ^{\circ}
    sum | product \prod | integral \int | integral.double \iint | integral.triple \iiint
    integral.cont \oint | union \cup | union.big \bigcup | inter/sect \cap | without \setminus
    inter.big/sect.big \bigcap | complement | plus + | minus - | plus.minus \pm | minus.plus \mp
    times | div | dot/dot.op/dot.c \cdot | ast/ast.op/convolve \ast | star/star.op \star | slash /
    compose/circle.small/circle.stroked.small/circle.stroked.tiny \circ | bullet | dagger | top
    times.circle/times.o \otimes | plus.circle/plus.o \oplus | dot.circle/dot.o \odot | bot | perp
    eq = | eq.not \ne | eq.def/eq.delta/colon.eq := | eq.colon =: | eq.quest \overset{?}{=}
    lt < | gt > | lt.eq/lt.eq.slant \le | gt.eq/gt.eq.slant \ge | lt.double \ll | gt.double \gg
    approx | approx.eq \approxeq | tilde/tilde.op \sim | tilde.eq \simeq | tilde.equiv \cong
    equiv/eq.triple \equiv | prop \propto | in | in.not \notin | in.rev \ni | subset | supset
    subset.eq \subseteq | supset.eq \supseteq | subset.neq \subsetneq | prec | succ | parallel
    prec.eq/prec.curly.eq \preceq | succ.eq/succ.curly.eq \succeq | divides \mid | divides.not \nmid
    forall | exists | not \neg | and \land | or \lor | therefore | because | qed \blacksquare
    square/square.stroked \square | square.filled \blacksquare | checkmark | angle | triangle
    arrow/arrow.r \to | arrow.r.long \longrightarrow | arrow.l \leftarrow | arrow.t \uparrow
    arrow.b \downarrow | arrow.l.r \leftrightarrow | arrow.double/arrow.r.double \Rightarrow
    arrow.r.double.long \implies | arrow.l.double/arrow.l.double.long \Leftarrow
    arrow.l.r.double/arrow.l.r.double.long \iff | arrow.r.bar/mapsto \mapsto | prime '
    dots/dots.h \ldots | dots.c/dots.h.c \cdots | dots.v \vdots | dots.down \ddots | prime.double ''
    angle.l/chevron.l \langle | angle.r/chevron.r \rangle | floor.l \lfloor | floor.r \rfloor
    ceil.l \lceil | ceil.r \rceil | paren.l ( | paren.r ) | bracket.l [ | bracket.r ] | brace.l \{
    brace.r \} | bar/bar.v \vert | bar.double/bar.v.double \Vert | comma , | colon : | semi ;
    percent \% | excl ! | quest ? | backslash | thin \, | med/thick/space \; | quad | wide \qquad
    space.quad/space.en \quad | space.thin/space.nobreak \, | zws/wj \!
    """
)
SYMBOLS |= {2 * letter: rf"\mathbb{{{letter}}}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}
# Packages that we cannot read give these their LaTeX names, and no other meaning is in use.
SYMBOLS |= _table(
    "int/iint/iiint/oint/prod/pm/mp/cdot/cdots/ldots/infty/leq/geq/neq/le/ge/ne/to/implies/iff"
    r" | qquad/sim/propto/qedhere | grad \nabla | laplacian \nabla^{2} | hbar | pause/meanwhile \!"
)
SHORTHANDS = _table(
    r"""
    != \ne | <= \le | >= \ge | << \ll | >> \gg | <<< \lll | >>> \ggg | -> \to | --> \longrightarrow
    => \Rightarrow | ==> \implies | <=> \iff | <==> \iff | <== \impliedby | <- \leftarrow | ::= :=
    <-- \longleftarrow | <-> \leftrightarrow | <--> \leftrightarrow | ... \ldots | * \ast | \ \\
    ->> \leadsto | >-> \leadsto | ~> \leadsto | ~~> \leadsto | <~ \gets | <~~ \gets | <<- \gets
    <-< \gets | |-> \mapsto | |=> \mapsto | || \Vert | [| \llbracket | |] \rrbracket | & &
    """
)
# `#n` is an argument. A name is a function only for so many arguments as its layout has.
FUNCTIONS = _table(
    r"""
    frac \frac{#1}{#2} | binom \binom{#1}{#2} | sqrt \sqrt{#1} | root \sqrt[#1]{#2}
    abs \left\lvert #1\right\rvert | norm \left\lVert #1\right\rVert | floor \lfloor #1\rfloor
    ceil \lceil #1\rceil | round \operatorname{round}(#1) | hat \hat{#1} | tilde \tilde{#1}
    macron/dash/overline \overline{#1} | dot \dot{#1} | dot.double/diaer \ddot{#1}
    dot.triple \dddot{#1} | arrow/arrow.r/harpoon \vec{#1} | breve \breve{#1} | caron \check{#1}
    acute \acute{#1} | grave \grave{#1} | circle \mathring{#1} | underline \underline{#1}
    cancel \cancel{#1} | bold/bf \mathbf{#1} | cal/scr \mathcal{#1} | bb \mathbb{#1}
    frak \mathfrak{#1} | sans \mathsf{#1} | mono \mathtt{#1} | upright \mathrm{#1}
    op \operatorname{#1} | boxed/box/rect/highlight \boxed{#1} | class #2
    italic/serif/display/inline/script/sscript/limits/scripts/stretch/scale/mid/text #1
    """
)
_PHYSICA = _table(
    r"dd \,\mathrm{d}#1 | vb \mathbf{#1} | va \vec{#1} | evaluated \left.#1\right\rvert"
)
FUNCTIONS |= _PHYSICA
PHYSICA_NAMES = frozenset({*_PHYSICA, "dv", "pdv", "grad", "laplacian", "mdet", "sgn"})
ANNOTATIONS = {
    f"{side}{shape}": rf"\{side}brace{{#1}}{script}{{#2}}"
    for side, script in (("under", "_"), ("over", "^"))
    for shape in ("brace", "bracket", "paren", "shell")
}
DELIMITERS = MATRICES | {"||": "Vmatrix", "none": "matrix"}
