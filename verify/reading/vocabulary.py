"""Every spelling that the tokenizer knows, as data."""

from __future__ import annotations

from verify.terms.alphabet import ACCENTS, LETTERS
from verify.terms.distributions import DISTRIBUTIONS, JOINT_DISTRIBUTIONS
from verify.terms.functions import ABBREVIATIONS, FUNCTIONS


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: name for name, spellings in table.items() for spelling in spellings.split()}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The functions, by the word that names them with or without a backslash.
FUNCTION_WORDS = {name: name for name in FUNCTIONS if name.isalnum() and name not in LETTERS}
FUNCTION_WORDS |= _spellings({name: function.words for name, function in FUNCTIONS.items()})
FUNCTION_WORDS |= {name: name for name in (*ABBREVIATIONS, "pow", "lg")}
MOMENT_WORDS = _spellings(
    {"expect": "E", "var": "Var var VAR V", "cov": "Cov cov COV", "prob": "Pr Prob P"}
)
OPERATOR_WORDS = _spellings(
    {
        "int": "int integral integrate Integral",
        "sum": "sum Sum summation",
        "prod": "prod product Product",
        "lim": "lim limit Limit",
        "diff": "diff derivative Derivative",
        "det": "det",
        "cases": "cases",
        "infty": "inf infty infinity Inf Infinity oo",
    }
)
DISTRIBUTION_WORDS = _spellings(
    {
        name: each.spellings
        for table in (DISTRIBUTIONS, JOINT_DISTRIBUTIONS)
        for name, each in table.items()
    }
)
# Short names that would otherwise be products of letters.
NAME_WORDS = _words("pdf cdf mgf pmf mle Bin Exp Ber Poi iid sd lbeta pbeta qbeta pgamma qgamma")
# Standard functions that have no record. Nothing is concluded from a made-up one in their place.
OPAQUE_WORDS = _words("gcd lcm deg dim ker hom ord")
# Operators whose value is a set.
SET_WORDS = _words("dom epi hypo cl conv cone aff ri relint bd range span supp ker im null col")
ACRONYMS = _words("SD SE SS MS")
MATRIX_WORDS = _spellings(
    {"trace": "tr trace Tr Trace", "diag": "diag Diag", "vec": "vec", "softmax": "softmax"}
    | {"determinant": "Det", "": "rank adj vech span"}
)
CONGRUENT = _words(r"\equiv ≡")
TRANSPOSES = _words(r"\top \intercal ⊤ ⊺")
# Words that join statements or begin a sentence. They are never names.
PROSE_WORDS = _words(
    """and or if iff for all where with when whenever otherwise else so then thus hence therefore
    since because let the we is are of in as such that but given gives get giving also now set put
    use has its not an any each every independent integer integers real complex positive negative
    nonnegative random identically distributed constant i.e. e.g. s.t."""
)

_CAPITALS = [name for name in LETTERS if name[0].isupper()]
_SIGNS = {
    "rel": {
        "=": "= == \\eq ＝",
        ":=": """:= \\coloneqq \\coloneq \\triangleq \\equiv \\defeq \\Coloneqq \\colonequals
            ≔ ≡ ≜ ≝""",
        "=:": "=: \\eqqcolon \\eqcolon \\equalscolon ≕",
        "!=": "!= \\ne \\neq ≠",
        "<": "< \\lt \\lneq \\lneqq",
        ">": "> \\gt \\gneq \\gneqq",
        "<=": "<= \\le \\leq \\leqslant \\leqq ≤ ⩽ ≦",
        ">=": ">= \\ge \\geq \\geqslant \\geqq ≥ ⩾ ≧",
        "approx": "~= \\approx \\simeq \\doteq \\cong \\approxeq \\thickapprox \\eqsim ≈ ≃ ≅ ≐",
        "propto": "\\propto \\varpropto ∝",
        "in": "\\in ∈",
        "notin": "\\notin ∉",
        "~": "~ \\sim \\thicksim ∼",
        "to": "-> --> \\to \\rightarrow \\longrightarrow → ⟶",
        "from-above": "\\downarrow \\searrow ↓",
        "from-below": "\\uparrow \\nearrow ↑",
        "perp": "\\perp \\indep ⊥ ⫫",
        "succ": "\\succ ≻",
        "succeq": "\\succeq \\succcurlyeq ⪰",
        "prec": "\\prec ≺",
        "preceq": "\\preceq \\preccurlyeq ⪯",
        "other": """<< >> \\ll \\gg \\subset \\subseteq \\supset \\supseteq \\ni \\mapsto \\gets
            \\leftarrow \\asymp \\lesssim \\gtrsim \\nless \\ngtr
            \\nleq \\ngeq \\nsim \\leftrightarrow \\nRightarrow \\subsetneq \\supsetneq
            \\nsubseteq \\subseteqq \\longmapsto \\longleftarrow \\longleftrightarrow \\leadsto
            \\rightsquigarrow \\hookrightarrow \\rightleftharpoons \\nrightarrow \\nLeftrightarrow
            \\nLeftarrow \\ncong \\nmid \\lessapprox \\gtrapprox \\lessgtr \\gtrless \\lll \\ggg
            \\vdash \\models \\rightrightarrows \\multimap ≢ ≪ ≫ ⊂ ⊆ ⊃ ⊇ ↦ ←""",
    },
    "arrow": {
        "implies": "=> ==> \\implies \\Rightarrow \\Longrightarrow \\therefore ⇒ ⟹ ∴",
        "iff": "<=> <==> \\iff \\Leftrightarrow \\Longleftrightarrow ⇔ ⟺",
        "implied": "<== \\impliedby \\Leftarrow \\Longleftarrow ⇐ ⟸",
    },
    "words": {
        "for all": "\\forall ∀",
        "and": "\\land \\wedge \\qand ∧",
        "or": "\\lor \\vee \\qor ∨",
        "if": "\\qif",
        "for": "\\qfor",
        "because": "\\because ∵",
        "otherwise": "\\qotherwise \\qelse",
        "there is": "\\exists ∃",
        **{word: f"\\q{word}" for word in ("then", "since", "let", "given", "using", "assume")},
    },
    "open": {
        "(": "( \\lparen \\lgroup",
        "[": "[ \\lbrack",
        "{": "{",
        "set": "\\{ \\lbrace",
        "abs": "\\lvert",
        "floor": "\\lfloor ⌊",
        "ceil": "\\lceil ⌈",
        "angle": "\\langle ⟨",
        "norm": "\\lVert",
    },
    "close": {
        ")": ") \\rparen \\rgroup",
        "]": "] \\rbrack",
        "}": "}",
        "set": "\\} \\rbrace",
        "abs": "\\rvert",
        "floor": "\\rfloor ⌋",
        "ceil": "\\rceil ⌉",
        "angle": "\\rangle ⟩",
        "norm": "\\rVert",
    },
    "command": {
        "frac": "\\frac \\dfrac \\tfrac \\cfrac \\nicefrac \\sfrac \\flatfrac \\slantfrac",
        "binom": "\\binom \\dbinom \\tbinom",
        "sqrt": "\\sqrt \\surd √",
        "int": "\\int \\intop \\smallint ∫",
        "iint": "\\iint ∬",
        "iiint": "\\iiint ∭",
        "sum": "\\sum ∑",
        "prod": "\\prod ∏",
        "lim": "\\lim",
        "cancelto": "\\cancelto",
        "limsup": "\\limsup \\varlimsup",
        "liminf": "\\liminf \\varliminf",
        "det": "\\det",
        "nabla": "\\nabla \\grad ∇",
        "infty": "\\infty ∞",
        "dv": "\\dv \\pdv \\derivative \\partialderivative \\odv",
        "eval": "\\eval \\evaluated",
    },
    "accent": {
        **{name: f"\\{name}" for name in ACCENTS if name != "underline"},
        "bar": "\\bar \\overline",
        "hat": "\\hat \\widehat",
        "tilde": "\\tilde \\widetilde",
    },
    "letter": {
        **{f"\\{name}": f"\\{name} {letter}" for name, letter in LETTERS.items()},
        **{f"\\{name}": f"\\{name} \\var{name} {LETTERS[name]}" for name in _CAPITALS},
        **dict(zip("ABEZHIKMNOPTXo", "ΑΒΕΖΗΙΚΜΝΟΡΤΧο", strict=True)),
        "i": "\\imath",
        "j": "\\jmath",
        "\\mu": "\\mu μ µ",
        "\\Delta": "\\Delta \\varDelta Δ ∆",
        "e": "ℯ ⅇ",
        "c": "\\complement ∁",
        **{f"\\mathbb{{{letter}}}": f"\\{letter}" for letter in "RNZCE"},
    },
    "name": {word: f"\\{word}" for word in ("sup", "inf", "arg", "argmax", "argmin", "Arg")}
    | {"Re": "\\Re ℜ", "Im": "\\Im ℑ"},
    "d": {"d": "\\dd \\differential \\dif \\d \\ud \\rd \\rmd \\mathd \\partial ∂ ⅆ"},
    "error": {
        "± stands for two values; write each on its own": "\\pm \\mp ± ∓",
        "a matrix with dots is not supported": "\\ddots ⋱",
    },
}
_MARKS = {
    "+": "+",
    "-": "- − – ‐ ‑",
    "*": "* \\cdot \\cdotp \\centerdot \\times \\ast \\star · ⋅ × ∗ ∙ ⋆",
    "/": "/ \\div \\slash ÷ ∕ ⁄",
    "'": "' \\prime ′ ’",
    "|": "| \\vert",
    "mid": "\\mid ∣",
    "||": "\\| \\Vert \\parallel ‖ ∥",
    "%": "% \\%",
    ":": ": \\colon \\vcentcolon",
    "dots": "... .. \\dots \\ldots \\cdots \\dotsb \\dotsc \\dotsm \\dotsi \\dotso \\hdots … ⋯"
    " \\vdots ⋮",
    "bullet": "\\bullet •",
    "circ": "\\circ ∘",
    "otimes": "\\otimes ⊗",
    "odot": "\\odot ⊙",
    "degree": "\\degree \\textdegree °",
    "dagger": "\\dagger †",
    "cup": "\\cup ∪",
    "cap": "\\cap ∩",
    "setminus": "\\setminus \\backslash ∖",
    "not": "\\neg \\lnot ¬",
    "empty": "\\emptyset \\varnothing ∅",
    "over": "\\over",
    "atop": "\\atop",
    "choose": "\\choose",
    "quad": "\\quad \\qquad",
    "row": "\\\\ \\cr \\newline",
    ",": ", \\qc \\qcomma",
    ".": ". \\ldotp",
    **{mark: mark for mark in ("^", "**", "_", "!", ";", "&")},
}
# Spelling to (kind, text). A mark is its own kind.
SIGNS = {
    spelling: (kind, text)
    for kind, table in _SIGNS.items()
    for spelling, text in _spellings(table).items()
} | {spelling: (mark, spelling) for spelling, mark in _spellings(_MARKS).items()}

# Operators that have no one meaning, so that a step with one of them is never judged.
OPERATORS = _words(
    r"""\oplus \ominus \oslash \circledast \circledcirc \diamond \triangle \bigtriangleup
    \bigtriangledown \triangleleft \triangleright \boxplus \boxminus \boxtimes \boxdot \ltimes
    \rtimes \uplus \sqcup \sqcap \amalg \wr \bigstar \bigcirc \bigoplus \bigotimes \bigodot
    \bigwedge \bigvee \bigsqcup \biguplus \coprod \oint \mod \bmod \pmod \pod
    \brace \brack \# ⊕ ⊖ ⊛ ⋄ △ ∮"""
)
# At the end of a formula these close a proof. Anywhere else they are operators or blanks.
END_MARKS = _words(r"\square \blacksquare \Box \checkmark ∎ □ ■ ✓")

SPACES = _words(
    r"\, \; \: \> \thinspace \medspace \thickspace \enspace \enskip \space \hfill \nobreakspace"
) | {"\\"}
CURRENCIES = _words(r"\$ \pounds \euro \textdollar £ € ¥")
SIZES = {rf"\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", *"lrm")}
IGNORED = SIZES | _words(
    r"""\! \/ \- \displaystyle \textstyle \scriptstyle \scriptscriptstyle \limits \nolimits
    \displaylimits \nonumber \notag \IEEEnonumber \IEEEyesnumber \IEEEyessubnumber \IEEEnosubnumber
    \middle \qty \quantity \mathstrut \strut \allowbreak \nobreak \qed \qedhere \mathop \mathrel
    \mathbin \mathord \mathinner \mathpunct \negthinspace \negmedspace \negthickspace \tiny
    \scriptsize \footnotesize \small \normalsize \large \Large \LARGE \huge \Huge \hline \rm \it
    \sf \tt \mit \hfil \hss \relax \protect \centering \noindent \smallskip \medskip \bigskip \null
    \unskip \normalcolor \substack \adjustlimits \SwapAboveDisplaySkip \nonscript"""
)
# Commands that vanish with their arguments. "[" is an optional one, "{" a needed one, and "d" a
# length such as 3pt. What follows the listed arguments stays.
SKIPPED = _spellings(
    {
        "{": r"""\label \tag \hspace \vspace \phantom \hphantom \vphantom \mspace \noalign \index
            \leftroot \uproot \vdotswithin \shortvdotswithin \cline \eqlabel""",
        "[": r"""\MoveEqLeft \pause \displaybreak \allowdisplaybreaks \linebreak \nolinebreak
            \pagebreak \footnotemark""",
        "[{": r"\color \footnote",
        "[{{": r"\rule",
        "{{": r"\setlength \addtolength \setcounter \addtocounter",
        "d": r"\hskip \vskip \kern \mkern \mskip \raise \lower",
    }
)
# These only decorate their last argument, and take the others as above.
WRAPPERS = _spellings(
    {
        "": r"""\boxed \fbox \underbrace \overbrace \underline \cancel \bcancel \xcancel \ensuremath
            \lefteqn \shoveleft \shoveright \Aboxed \alert \structure \num \nombre \numprint
            \vcenter \llap \rlap
            \clap""",
        "[": r"""\smash \mathclap \mathllap \mathrlap \cramped \bbox \tcboxmath \tcbhighmath""",
        "[[": r"\underbracket \overbracket \mathmakebox",
        "{": r"\scaleobj \class \cssId \style \href \htmlClass \htmlId",
        "[{": r"\textcolor \mathcolor",
    }
)
# These set their last argument as text, which may hold maths between dollar signs.
BOXES = _spellings(
    {
        "[[": r"\makebox \framebox",
        "[{": r"\colorbox \parbox",
        "{": r"\raisebox \scalebox",
        "{{": r"\fcolorbox \resizebox",
    }
)
# These put brackets round their argument.
FENCES = _spellings(
    {
        "abs": r"\abs \vqty \absolutevalue",
        "angle": r"\expval \ev \expectationvalue",
        "norm": r"\norm",
        "floor": r"\floor",
        "ceil": r"\ceil",
    }
    | {"()": r"\pqty \bqty \Bqty", "vmatrix": r"\mdet \vmqty"}
)
TEXT_FONTS = _words(r"\text \textrm \textit \textnormal \textsf \texttt \textup \mbox \hbox \emph")
TEXT_FONTS |= _words(r"\intertext \shortintertext \qq \qqtext \textsc \textsl \textmd")
FONTS = _spellings(
    {
        "mathrm": r"""\mathrm \operatorname \mathit \mathsf \mathtt \mathnormal
            \operatornamewithlimits""",
        "mathbf": r"\mathbf \textbf \boldsymbol \bm \pmb \bf \mathbfit \symbf \vb \bold",
        "vec": r"\vec \overrightarrow",
        "mathcal": r"\mathcal \mathscr \cal",
        "mathbb": r"\mathbb \mathds \Bbb \mathbbm",
        "mathfrak": r"\mathfrak \frak",
    }
)
LABELLED = _words(r"\overset \stackrel \underset")
LABELLED_ARROWS = {r"\xrightarrow": r"\to", r"\xRightarrow": "=>", r"\xlongequal": "="}
LABELLED_ARROWS |= {r"\xLeftrightarrow": "<=>", r"\xLeftarrow": "<==", r"\xLongrightarrow": "=>"}
LABELLED_ARROWS |= {r"\xLongleftrightarrow": "<=>", r"\xlongrightarrow": r"\to"}
LABELLED_ARROWS |= dict.fromkeys((r"\xleftarrow", r"\xleftrightarrow", r"\xmapsto"), r"\mapsto")
MATRIX_ENVIRONMENTS = _words("matrix pmatrix bmatrix Bmatrix vmatrix smallmatrix array")
MATRIX_ENVIRONMENTS |= _words("psmallmatrix bsmallmatrix")
