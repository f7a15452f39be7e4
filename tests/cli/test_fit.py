import json

import pytest

from verify.cli import main
from verify.cli.sample_file import SampleFileError, read_sample

VALUES = [0.25, 0.5, 0.125]


@pytest.mark.parametrize(
    "text",
    [
        "0.25\n0.5\n0.125",
        "0.25, 0.5, 0.125\n",
        "0,25 0,5 0,125\n",
        "0,25; 0,5; 0,125\n",
        "[0.25, 0.5, 0.125]",
        "[1] 0.25 0.5 0.125\n",
        "0,25\r\n0,5\r\n0,125\r\n",
        "0.25\r.5\r1.25e-1\r",
        "p\n25%\n50 %\n12,5%\n",
        "Trial of 2024; second run\n\nshare, in all\n\n0.25\n\n0.5\n0.125\n\n",
        "# made by hand\nid,p\n1,0.25\n2,0.5\n,\n3,0.125\n",
        "sep=;\nTitle;;\nname;p;n\nA, B;0,25;4\nC;0,5;2\n;;\nD;0,125;8\n",
        'name,p\n"A; B","0,25"\nC,"0,5"\nD,"0,125"\n',
        "day\tp\n01.02.2024\t0,25\n02.02.2024\t0,5\n03.02.2024\t0,125\n",
        "id   p\n1    0.25\n2    0.5\n3    0.125\n",
        "id,p\n1,0.25\n2,0.5\n3,0.125\nMean,0.29\n",
        "Year,2024\nid,p\n1,0.25\n2,0.5\n3,0.125\n",
        '"id","p"\n"1","0.25"\n"2","0.5"\n"3","0.125"\n',
        "p\n０．２５\n0.5\n0.125\n",
        "id,p\nno.,-\n1,0.25\n2,0.5\n3,0.125\n",
        ",0\n0,0.25\n1,0.5\n2,0.125\n",
    ],
)
def test_a_file_as_people_save_it(text):
    assert read_sample(text).values == VALUES


@pytest.mark.parametrize("wanted", ["after", "AFTER", "2"])
def test_choosing_a_column(wanted):
    column = read_sample("before;after\n0,1;0,25\n0,2;0,5\n0,3;0,125\n0,4;\n", wanted)
    assert (column.name, column.values) == ("after", VALUES)


def test_a_list_over_several_lines():
    assert read_sample("0.25 0.5\n0.125\n", "all").values == VALUES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p\n0.2\n\n1.5\n", r"row 4: '1.5' is outside \(0, 1\)"),
        ("0\n0.2\n0.3\n", "row 1: '0' is outside"),
        ("0.2\n-0.3\n", "row 2: '-0.3' is outside"),
        ("0.2x\n0.3\n0.4\n", "row 1: '0.2x' is not a number"),
        ("p\nO.2\n0.3\n0.4\n", "row 2: 'O.2' is not a number"),
        ("p\n0.3\nabc\n0.4\n", "row 3: 'abc' is not a number"),
        ("p\nabout 0.2\n0.3\n0.4\n", "row 2: 'about 0.2' is not a number"),
        ("id,p\n1,lost\n2,0.3\n3,0.4\n", "row 2: 'lost' is not a number"),
        ("0.2\n0.3\nnan\n", "row 3: 'nan' is not a number"),
        ("p\nNA\n0.2\n0.3\n", "row 2: 'NA' is not a number"),
        ("0.2\n0.99999999999999999999\n", "row 2: .* too close to 1"),
        ("a,b\n0.1,0.2\n0.3,0.4\n", r"\('a', 'b'\); choose one with --column"),
        ("p\n", "no numbers"),
        ("PK\3\4", "not a text file"),
    ],
)
def test_a_bad_file_gets_the_cause_and_the_row(text, message):
    with pytest.raises(SampleFileError, match=message):
        read_sample(text)


def fitted(tmp_path, text, *options, encoding="utf-8"):
    path = tmp_path / "data.csv"
    path.write_text(text, encoding=encoding)
    return main(["fit", str(path), *options])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_command(tmp_path, capsys, encoding):
    assert fitted(tmp_path, "Größe\n0,2\n0,4\n0,6\n", "--format", "json", encoding=encoding) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["version"], result["n"]) == (1, 3)
    assert result["moments"] == pytest.approx({"alpha": 2, "beta": 3})
    assert set(result["mle"]) == {"alpha", "beta"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p\n0.3\n0.3\n0.3\n", "rows 2 to 4: the sample is constant"),
        ("0.01\n0.99\n", "rows 1 to 2: the sample variance, 0.4802, is impossible"),
        ("0.3\n", "row 1: a fit needs at least two values"),
    ],
)
def test_a_sample_that_cannot_be_fitted(tmp_path, capsys, text, message):
    assert fitted(tmp_path, text) == 2
    assert message in capsys.readouterr().err


def test_a_plot(tmp_path, capsys):
    pytest.importorskip("matplotlib")
    assert fitted(tmp_path, "0.2 0.4 0.6", "--plot", str(tmp_path / "fit.svg")) == 0
    assert "<svg" in (tmp_path / "fit.svg").read_text()
    assert "maximum likelihood" in capsys.readouterr().out
