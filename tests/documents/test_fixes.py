from verify import check

SLIP = r"$$\sum_{k=1}^\infty q^k = \frac{1}{p}$$"


def last_step(*displays):
    return check("Let $0<p<1$ and $q = 1-p$.\n\n" + "\n\n".join(displays)).steps[-1]


def test_no_fix_is_proved_from_a_refuted_line():
    assert last_step(SLIP).judgement.fix is not None
    step = last_step(r"$$\frac{2-p}{p^2} - \frac{1}{p^2} = \frac{1}{p}$$", SLIP)
    assert (step.verdict, step.judgement.fix) == ("refuted", None)


def test_a_range_of_one_term_is_mended_rather_than_copied():
    step = last_step(r"$$\log \prod_{i=n}^n q^{x_i} = \sum_{i=1}^n x_i \log q$$")
    assert (repr(step.judgement.fix.old), repr(step.judgement.fix.new)) == ("n", "1")
