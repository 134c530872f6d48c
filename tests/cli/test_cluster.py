import csv
import gzip
import math

import pytest

PAIRS = "left,right,probability\na,b,0.9\nb,é,0.8\né,d,0.1\n"
SPLINK = """match_weight,match_probability,source_dataset_l,unique_id_l,source_dataset_r,unique_id_r
9,0.998,crm,1,shop,1
4,0.941,crm,2,shop,1
5,0.970,crm,1,shop,2
"""


def rows(text):
    return list(csv.reader(text.splitlines()))


def test_writes_clusters_and_margins(cli, tmp_path):
    status, _, err = cli("cluster", "-", "-o", tmp_path / "out.csv", stdin=PAIRS)
    header, *found = rows((tmp_path / "out.csv").read_text("utf-8"))
    assert (status, header) == (0, ["id", "cluster_id", "margin"]) and "4 records in 2" in err
    assert [row[:2] for row in found] == [["a", "0"], ["b", "0"], ["é", "0"], ["d", "1"]]
    margins = [math.log(9) - 0.25, math.log(36), math.log(4) - 0.25, math.log(9) + 0.5]
    assert [float(row[2]) for row in found] == pytest.approx(margins, abs=1e-4)


@pytest.mark.parametrize(
    "data",
    [
        PAIRS.replace(",", ";").replace(".", ",").encode(),
        PAIRS.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        PAIRS.replace("\n", "\r").encode("utf-8-sig"),
        PAIRS.replace(",", " | ").replace("left", "LEFT").encode(),
        PAIRS.replace(",", "  ").encode(),
        PAIRS.replace("\n", ",,\n,,,,\n\n").encode(),
        f"Matches, left and right\n\n{PAIRS}".replace("prob", "Match Prob").encode(),
        gzip.compress(PAIRS.rstrip().encode()),
    ],
)
def test_a_table_as_people_save_it(cli, data):
    assert cli("cluster", "-", stdin=data) == cli("cluster", "-", stdin=PAIRS)


def test_an_infinite_match_weight_is_as_strong_as_any_other(cli):
    pairs = "id_l,id_r,match_weight\na,b,{}\nb,c,40\na,c,-30\nc,d,2\n"
    outcome = cli("cluster", "-", stdin=pairs.format("inf"))
    assert outcome.status == 0 and outcome == cli("cluster", "-", stdin=pairs.format(40))


def test_named_columns_and_a_file_without_a_header(cli):
    expected = cli("cluster", "-", stdin=PAIRS)
    body = PAIRS.partition("\n")[2]
    names = ["--left", "From", "--right", "to", "--probability", "p"]
    assert cli("cluster", "-", *names, stdin=f"from,to,p\n{body}") == expected
    assert cli("cluster", "-", "--probability", 3, stdin=f"# a b 1\n{body}") == expected
    edges = cli("cluster", "-", stdin="1 2 3\n2 3 -4\n").out
    assert [row[1] for row in rows(edges)[1:]] == ["0", "0", "1"]


def test_splinks_records_are_known_by_data_set_and_id(cli):
    def clusters(*options):
        header, *found = rows(cli("cluster", "-", *options, stdin=SPLINK).out)
        assert header == ["source_dataset", "unique_id", "cluster_id", "margin"]
        assert [row[0] + row[1] for row in found] == ["crm1", "shop1", "crm2", "shop2"]
        return [int(row[2]) for row in found]

    assert clusters() == [0, 0, 0, 0]
    assert clusters("--duplicate-free", "crm") == clusters("--threshold", 0.95) == [0, 0, 1, 0]


def test_parquet_keeps_its_types_beside_other_tables(cli, tmp_path, monkeypatch):
    arrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    monkeypatch.chdir(tmp_path)
    pairs = {"Unique_ID_l": [1, 2], "unique_id_r": [2, 3], "match_probability": [1.0, 0.9]}
    parquet.write_table(arrow.table(pairs), "pairs.parquet")
    parquet.write_table(arrow.table({"unique_id": [5, 4, 3, 2, 1]}), "all.parquet")
    (tmp_path / "must.csv").write_text("left,right\n3,4\n")
    (tmp_path / "not.csv").write_text("id1;id2\n1;3\n")
    options = ["--records", "all.parquet", "--must-link", "must.csv", "--cannot-link", "not.csv"]
    assert cli("cluster", "pairs.parquet", *options, "-o", "out.parquet").status == 0
    found = parquet.read_table("out.parquet").to_pydict()
    assert (found["unique_id"], found["cluster_id"]) == ([5, 4, 3, 2, 1], [0, 1, 1, 2, 2])
    assert found["margin"][0] is None
    (tmp_path / "cut.parquet").write_bytes((tmp_path / "pairs.parquet").read_bytes()[:-9])
    assert "cut.parquet: the Parquet file is damaged" in cli("cluster", "cut.parquet").err


def test_ids_never_run_as_formulas(cli):
    out = cli("cluster", "-", stdin='i,j,score\n=1+1,-5,2\n"@a,""b",007,2\n').out
    assert [row[0] for row in rows(out)[1:]] == ["'=1+1", "-5", "'@a,\"b", "007"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", [], "empty"),
        ("x;y;z;w\na;b;1;2\n", [], "--left and --right, from x, y, z, w"),
        ("x,y,p\na,b,3\n", ["--left", "x", "--right", "z"], "--left and --right"),
        ("left,right,p\n", [], "--probability or --score"),
        ("left,right,left,score\n", [], "2 columns are called left"),
        ("1,2,3,4\n", [], "names its columns"),
        ("i,j,score\n1,2.0,3\n2,3.0,3\n", [], "ids 2 and 2.0 both occur"),
        (PAIRS + "a,,0.5\n", [], "line 5: an id is missing"),
        (PAIRS + "a,d,95\n", [], "line 5: probability is '95'"),
        (PAIRS + "a,d\n", [], "line 5: probability is empty"),
        (PAIRS + "a,d,0,5\n", [], "line 5: the row has 4 cells"),
        (PAIRS + 'a,"d,0.5\n', [], "line 5: the row's quotes"),
        (PAIRS + "b,a,0.2\n", [], "'b' and 'a' have two scores"),
        (PAIRS.replace("probability", "score"), [], "give them as probabilities"),
        ("a,b,distance\nc,d,3\n", [], "from a, b, distance"),
        (PAIRS, ["--duplicate-free", "crm"], "needs the columns"),
        (SPLINK, ["--duplicate-free", "mail"], "there are crm, shop"),
        (PAIRS, ["-o", "pairs.csv"], "also an input"),
        (PAIRS, ["-o", "out.xlsx"], ".csv, .tsv or .parquet"),
    ],
)
def test_faults_are_named_and_nothing_is_written(
    cli, tmp_path, monkeypatch, text, options, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.csv").write_text(text, "utf-8")
    status, _, err = cli("cluster", "pairs.csv", "-o", "out.csv", *options)
    assert status != 0 and message in err
    assert [path.name for path in tmp_path.iterdir()] == ["pairs.csv"]
