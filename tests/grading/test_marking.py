import pytest

from verify.grading import Exercise, grade_text, load_exercise

VARIANCE = load_exercise("uniform-variance")
SLIP = "Var[p] = E[p^2] - E[p]^2\n= 1/3 - (1/2)^2\n= 1/3 - 1/2\n= -1/6\n"


def verdicts(mark):
    return [str(step.verdict) for step in mark.report.steps]


def changed(exercise, **fields):
    return exercise.model_copy(update=fields)


def test_one_slip_costs_once():
    mark = grade_text(VARIANCE, SLIP)
    assert verdicts(mark) == ["proved", "proved", "refuted", "proved"]
    assert (mark.status, mark.first_error_line, mark.score) == ("incorrect", 3, 0.5 * 3 / 4)


@pytest.mark.parametrize(
    ("exercise", "text"),
    [
        ("uniform-variance", "E[p^2] = 1/2\nVar[p] = E[p^2] - E[p]^2 = 1/2 - 1/4 = 1/4"),
        ("prior-from-means", "beta = 20 alpha\nalpha + beta = 21 alpha"),
    ],
)
def test_a_slip_that_is_carried_into_later_chains_costs_once(exercise, text):
    assert verdicts(grade_text(load_exercise(exercise), text)).count("refuted") == 1


def test_the_teacher_sets_partial_credit():
    assert grade_text(changed(VARIANCE, partial_credit=0), SLIP).score == 0
    assert grade_text(changed(VARIANCE, partial_credit=1), SLIP).score == 0.75


def test_each_answer_has_its_share():
    exercise = changed(load_exercise("prior-from-means"), partial_credit=0)
    assert grade_text(exercise, "alpha = 1/17\nbeta = 2").score == 0.5


def test_repeating_a_step_or_restating_the_goal_earns_nothing():
    once = grade_text(VARIANCE, "E[p] = 1/2").score
    assert grade_text(VARIANCE, "E[p] = 1/2\n" * 9 + "1 = 1").score == once
    assert grade_text(load_exercise("uniform-mgf"), "M(t) = (e^t - 1)/t").score == 0


def test_feedback_names_the_line_the_reading_the_slip_and_the_hint():
    remarks = " ".join(grade_text(VARIANCE, SLIP).remarks)
    for part in ("Line 3", "1/3 − (1/2)² = 1/3 − 1/2", "a wrong exponent", "never negative"):
        assert part in remarks


def test_feedback_gives_a_counterexample():
    mark = grade_text(load_exercise("defective-one"), "E[X] = beta/(alpha + beta)")
    assert any(remark.startswith("Counterexample: at α = ") for remark in mark.remarks)


@pytest.mark.parametrize(
    ("exercise", "text", "secrets"),
    [
        ("uniform-variance", SLIP, ["1/12", "0.083"]),
        ("uniform-variance", "Var[p] = 1/13", ["1/12", "0.083", " 12"]),
        ("uniform-variance", "v = 1/13", ["1/12", "0.083"]),
        ("prior-from-means", "alpha = 1/16", ["17", "0.0588"]),
        ("beta-mle", "alpha = 90.5", ["94"]),
        ("beta-mode", "x = (alpha - 1)/(alpha + beta - 1)", ["β − 2"]),
        ("flat-prior-update", "p ~ Beta(7, 21)", ["20"]),
    ],
)
def test_the_answer_and_the_fix_are_kept_back(exercise, text, secrets):
    mark = grade_text(load_exercise(exercise), text)
    everything = " ".join(mark.remarks) + mark.report.render(verbose=True)
    assert mark.status == "incorrect"
    assert not [secret for secret in secrets if secret in everything.replace("30 digits", "")]
    assert not any(step.judgement.fix for step in mark.report.steps)


def test_the_teacher_can_reveal_them():
    remarks = " ".join(grade_text(changed(VARIANCE, reveal=True), "Var[p] = 1/13").remarks)
    assert "The answer is Var(p) = 1/12." in remarks


def test_a_condition_that_the_exercise_does_not_meet_goes_to_review():
    exercise = changed(load_exercise("defective-one"), assume=("c != 0", "X ~ Beta(alpha, beta)"))
    text = "E[X] = sqrt(c^2) alpha/(c (alpha + beta)) = alpha/(alpha + beta)"
    assert grade_text(exercise, text).status == "review"
    met = changed(exercise, assume=("c > 0", "X ~ Beta(alpha, beta)"))
    assert grade_text(met, text).status == "correct"


def test_definitions_that_multiply_are_stopped():
    lines = [f"g_{{{n + 1}}}(x) = g_{{{n}}}(x) + g_{{{n}}}(x + 1)" for n in range(1, 40)]
    mark = grade_text(VARIANCE, "\n".join(["g_{1}(x) = x", *lines]))
    assert mark.status == "review"


@pytest.mark.parametrize(
    ("text", "reason"),
    [("1 = 1\n" * 600, "500 steps"), ("x" * 200_001, "longer"), ("\0", "text")],
    ids=["steps", "length", "binary"],
)
def test_limits_go_to_review(text, reason):
    mark = grade_text(VARIANCE, text)
    assert mark.status == "review"
    assert reason in mark.remarks[0]


def from_a_key(statement, solution):
    return Exercise(id="key", title="A key", statement=statement, solution=solution)


@pytest.mark.parametrize(("sign", "status"), [("+", "correct"), ("-", "incorrect")])
def test_a_term_in_k_is_no_constant_of_integration(sign, status):
    exercise = from_a_key(
        r"Prove by induction that $7^n - 2^n$ is divisible by $5$ for all $n \ge 1$.",
        r"For $n = 1$, $7 - 2 = 5$. Suppose $7^k - 2^k = 5m$. Then "
        r"$$7^{k+1} - 2^{k+1} = 7(7^k - 2^k) + 5 \cdot 2^k = 5(7m + 2^k)$$ as needed.",
    )
    text = (
        "n = 1: 7 - 2 = 5\nAssume 7^k - 2^k = 5m.\n7^(k+1) - 2^(k+1) = 7(5m + 2^k) - 2*2^k\n"
        f"= 35m {sign} 5*2^k\n= 5(7m {sign} 2^k)\nso the result follows by induction."
    )
    assert grade_text(exercise, text).status == status


def test_a_matrix_equation_is_solved_by_an_inverse():
    exercise = from_a_key(
        r"Let $A = \begin{pmatrix} 1 & 1 \\ 1 & 2 \end{pmatrix}$ and "
        r"$B = \begin{pmatrix} 3 & 0 \\ 4 & 1 \end{pmatrix}$. Find $X$ such that $AX = B$.",
        r"$$X = A^{-1} B = \boxed{\begin{pmatrix} 2 & -1 \\ 1 & 1 \end{pmatrix}}$$",
    )
    assert grade_text(exercise, "X = A^-1 B = [[2, -1], [1, 1]]").status == "correct"


def test_a_whole_piecewise_answer_replaces_what_was_said_before():
    answer = r"f_Y(y) = \begin{cases} 1/8 & 0 < y < 8 \\ 0 & \text{otherwise} \end{cases}"
    exercise = from_a_key(
        r"Let $X$ be uniform on $(-1, 1)$. Find the density of $Y = 4X + 4$.",
        rf"$$\boxed{{{answer}}}$$",
    )
    text = rf"The density of $X$ is $\frac12$ on $(-1, 1)$. So $${answer}$$"
    assert grade_text(exercise, text, "s.md").status == "correct"


@pytest.mark.parametrize(("constant", "status"), [(6, "correct"), (7, "incorrect")])
def test_the_two_signs_of_an_absolute_value_may_be_listed_without_a_word(constant, status):
    exercise = from_a_key(
        "Find all real $x$ with $|x^2 - 6| = x$.", r"$$\boxed{x = 2 \text{ or } x = 3}$$"
    )
    text = f"1. $x^2 - x - 6 = 0$\n2. $x^2 + x - {constant} = 0$\n\nSolutions: $x = 2$ and $x = 3$."
    assert grade_text(exercise, text, "s.md").status == status
