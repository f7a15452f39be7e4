import pytest

from verify.reading import notation_of, read


@pytest.fixture(scope="session")
def step():
    """Reads "claim ;; fact ;; fact" as the claim and its facts."""

    def read_step(text):
        formulas = text.split(";;")
        notation = notation_of(formulas)
        claim, *facts = (read(formula, notation) for formula in formulas)
        return claim, facts

    return read_step
