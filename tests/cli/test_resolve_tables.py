"""`corefx resolve` on tables, JSON arrays and pages, and into folders."""

import csv
import gzip
import io
import json
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import corefx
from corefx.formats import table_writers

TOM = "Tom left. He ran."
LINKS = [[[0, 3], [10, 12]]]
CLEAN = f'id,text,note\n007,{TOM}, as is \n8,"Ada, a vet,\nsaid ""no"".",\n'
STORY = "Ada Okafor runs a bakery.\n\nShe opens it at six."


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows(text, **dialect):
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_a_table_comes_back_with_its_cells_and_the_clusters(cli):
    header, first, second = rows(cli("resolve", "--rewrite", stdin=CLEAN).out)
    assert header == ["id", "text", "note", "clusters", "resolved_text"]
    assert first == ["007", TOM, " as is ", json.dumps(LINKS), "Tom left. Tom ran."]
    assert second[:3] == ["8", 'Ada, a vet,\nsaid "no".', ""]


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a"])
@pytest.mark.parametrize(
    "data",
    [
        "\ufeff" + CLEAN,
        f'id;text;note\r\n007;{TOM}; as is \r\n;;\r\n8;"Ada, a vet,\nsaid ""no"".";\r\n',
        "Text export\n\n" + CLEAN + "\n,,\n",
        "Text\n" + CLEAN,
        "Reviews, March 3, 2024\n" + CLEAN,
        "Author,Ann,\nExported,2024-03-01,\n,,\n" + CLEAN,
        "sep=,\n" + CLEAN,
        f"```csv\n{CLEAN}```\n",
    ],
    ids=range(8),
)
def test_a_table_as_people_save_it_gives_the_same(cli, name, data):
    Path(name).write_bytes(data.encode())
    assert cli("resolve", name) == cli("resolve", "--from", "csv", stdin=CLEAN)


def test_columns_are_found_in_any_letter_case_and_keep_their_names(cli):
    table = f',Key,Review Body,"a\nb",x,x\n0,k1,{TOM},1,2,3\n'
    options = "resolve", "--text-field", "review_body", "--id-field", "KEY"
    assert rows(cli(*options, stdin=table).out)[0][:-1] == rows(table)[0]
    assert cli(*options, "--to", "text", stdin=table).out.startswith("==> k1 <==\n[Tom]")
    (record,) = objects(cli(*options, "--to", "jsonl", stdin=table).out)
    assert (record["x"], record["x.1"], record["clusters"]) == ("2", "3", LINKS)
    line = json_lines({"Key": "k1", "Review Body": TOM, "text": 3})
    assert cli(*options, "--to", "text", stdin=line).out.startswith("==> k1 <==\n[Tom]")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("Title\nid,Head,Body\n1,a,b\n2,c,d\n", "--text-field. The columns: id, Head, Body"),
        ("id,type,body\na,text,Hello there\nb,image,Bye\n", "The columns: id, type, body"),
        ("Survey\nTime,What did you think?\n1,a\n2,b\n", "The columns: Time, What did you think?"),
        ("body,notes,2024\na,b,1\nc,d,2\n", "The columns: body, notes, 2024"),
        ("lang,type,body\nid,text,Halo\nen,text,Hi\n", "The columns: lang, type, body"),
        ("text,text\na,b\n", "2 columns are called text"),
        ("id,text\n1,a\n2,b,c\n", "line 3: the row has 3 cells, not 2"),
        ("id,text\n1,a\nthe rest of it\n", "line 3: the row has 1 cells, not 2"),
        ('id,text\n1,"a\nb"\n2,"c\n', "line 4: the row's quotes"),
    ],
)  # fmt: skip
def test_an_unclear_table_is_refused_with_its_cause(cli, table, message):
    outcome = cli("resolve", "--from", "csv", stdin=table)
    assert outcome.status == 1 and message in outcome.err


def test_prose_that_is_taken_for_a_table_is_told_the_way_out(cli):
    play = "ROMEO\tHe jests\nJULIET\tAy me\nROMEO\tShe speaks\n"
    assert "give --from text" in cli("resolve", stdin=play).err


def test_a_lone_column_keeps_its_commas(cli):
    found = rows(cli("resolve", "--from", "csv", stdin='Text\nYes, he left.\n"No, Tom."\n').out)
    assert [row[0] for row in found] == ["Text", "Yes, he left.", "No, Tom."]


def test_tsv_without_quoting_keeps_its_quotation_marks(cli):
    texts = ["Plain.", '"It is late, and', '"Go," she said.', '"Why?"']
    table = "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)
    assert [row[1] for row in rows(cli("resolve", stdin=table).out, delimiter="\t")[1:]] == texts


def test_a_skipped_row_keeps_its_place(cli):
    table = f"id,text,Clusters\n1,a,b,c\n2,{TOM},mine\n3,,\n"
    header, bad, good, empty = rows(cli("resolve", "--on-error", "skip", stdin=table).out)
    assert header == ["id", "text", "input_Clusters", "clusters", "error"]
    assert "line 2" in bad[-1] and good[2:] == ["mine", json.dumps(LINKS), ""]
    assert empty == ["3", "", "", "[]", ""]


def test_bad_quotes_cost_only_their_own_lines(cli):
    table = f'id,text\n1,"Go" she said\n2,{TOM}\n3,"open\n4,"B."\n5,C.\n'
    found = rows(cli("resolve", "--from", "csv", "--on-error", "skip", stdin=table).out)[1:]
    assert [row[1] for row in found] == ["", TOM, "", "C."]
    assert "line 2: the row's quotes" in found[0][-1]
    assert "line 4: the row's quotes or line ends are wrong, up to line 5" in found[2][-1]


def test_a_fault_that_ends_a_file_says_so(cli):
    outcome = cli("resolve", "--on-error", "skip", stdin='[{"text": "A."} {"text": "B."}]')
    assert "the rest of the file is not read" in outcome.err


def test_the_marker_that_spark_leaves_is_no_document(cli):
    Path("set").mkdir()
    Path("set/_SUCCESS").touch()
    pq.write_table(pa.table({"text": [TOM]}), "set/part-0.parquet")
    assert [record["text"] for record in objects(cli("resolve", "set").out)] == [TOM]


def test_spans_are_given_in_a_column(cli):
    table = f'text,mentions\n{TOM},"[(0, 3)]"\n'
    out = cli("resolve", "--mentions", "given", "--singletons", "keep", stdin=table).out
    assert rows(out)[1][-1] == "[[[0, 3]]]"


def test_copied_cells_are_unchanged_unless_they_are_formulas(cli):
    data = ["+44 (0)20 7946-0018", "@ada", "-dQw4_Wg", "-1e+5", "- a, b!", "-", "=", "'=A1"]
    formulas = ["=A1", " =1", "@SUM(A1)", "+1+1", "-2+cmd|' /C x'!A0", "+LOG10 (2)", "-[b]s!A1"]
    table = "text,=x\n" + "".join(f'Hi.,"{cell}"\n' for cell in data + formulas)
    outcome = cli("resolve", "--from", "csv", stdin=table)
    expected = ["'=x", *data, *(f"'{cell}" for cell in formulas)]
    assert [row[1] for row in rows(outcome.out)] == expected
    assert outcome.err.count("formulas in the column '=x' get an apostrophe") == 1


def test_a_text_never_starts_a_formula_and_offsets_count_in_its_cell(cli):
    table = f"id,text\n1,- {TOM}\n"
    _, (_, text, clusters, resolved) = rows(cli("resolve", "--rewrite", stdin=table).out)
    assert (text, resolved) == (f"'- {TOM}", "'- Tom left. Tom ran.")
    assert [text[start:end] for start, end in json.loads(clusters)[0]] == ["Tom", "He"]
    assert rows(cli("resolve", "--chunk-size", 99, stdin=table).out)[1][1] == text


def test_what_was_no_spreadsheet_cell_does_not_become_a_formula(cli):
    line = json_lines({"text": f"- {TOM}", "=a": "@b", "n": -5, "tags": ["x"], "ok": True})
    header, row = rows(cli("resolve", "--to", "csv", stdin=line).out)
    assert header[1] == "'=a" and row[:5] == [f"'- {TOM}", "'@b", "-5", '["x"]', "true"]
    assert [row[0][start:end] for start, end in json.loads(row[-1])[0]] == ["Tom", "He"]
    assert rows(cli("resolve", stdin="text, a\nHi., =A1\n").out)[1][1] == "'=A1"


TYPED = pa.table(
    {
        "n": pa.array([1, None], pa.int8()),
        "Text": pa.array([STORY, None], pa.large_string()),
        "at": pa.array([1_000_000_001, None], pa.timestamp("ns", "UTC")),
        "price": [Decimal("1.50"), None],
        "kind": pa.array(["=a", None]).dictionary_encode(),
        "raw": [b"\xff", None],
        "nested": [{"a": [1.5]}, None],
        "view": pa.array(["v", None], pa.string_view()),
    },
    metadata={"by": "me"},
)


@pytest.mark.parametrize("group", [1, 99])
def test_parquet_keeps_its_types(cli, monkeypatch, group):
    monkeypatch.setattr(table_writers, "_PARQUET_GROUP", (group, 9999))
    pq.write_table(TYPED, "a.parquet")
    assert cli("resolve", "a.parquet", "-o", "b.parquet", "--on-error", "skip").status == 0
    written, original = pq.read_table("b.parquet"), pq.read_table("a.parquet")
    assert written.select(range(8)).to_pylist() == original.to_pylist()
    assert written.select(range(8)).schema.equals(original.schema, check_metadata=True)
    assert written["clusters"][0][0][0].as_py() == [0, 10] and written["error"].null_count == 2
    assert cli("resolve", "a.parquet", "-o", "c.parquet", "--chunk-size", 30).status == 0
    chunks = pq.read_table("c.parquet")
    assert chunks.schema.types[:8] == original.schema.types
    assert chunks["n"].to_pylist() == [1, 1, None] and chunks["chunk"].to_pylist() == [0, 1, 0]


def test_parquet_from_a_pipe_gives_json_lines(cli):
    pq.write_table(TYPED, "a.parquet")
    first, _ = objects(cli("resolve", stdin=gzip.compress(Path("a.parquet").read_bytes())).out)
    assert (first["price"], first["raw"], first["nested"]) == ("1.50", "/w==", {"a": [1.5]})
    assert first["at"] == "1970-01-01 00:00:01.000000001Z"
    error = cli("resolve", "a.parquet", "--text-field", "n").err
    assert "a.parquet: row 1: its `n` must be a string" in error


@pytest.mark.parametrize(
    ("suffix", "late", "message"),
    [
        ("csv", {"b": 1}, "no column 'b'"),
        ("parquet", {"b": 1}, "no column 'b'"),
        ("parquet", {"a": 1.5}, "a was int64, and is double"),
        ("parquet", {"a": "x"}, "one type in each column"),
    ],
)
def test_a_late_value_that_does_not_fit_is_not_lost(cli, monkeypatch, suffix, late, message):
    monkeypatch.setattr(table_writers, "_PARQUET_GROUP", (2, 9999))
    monkeypatch.setattr(table_writers, "_DELIMITED_GROUP", (2, 9999))
    early = json_lines({"text": "A."}, {"a": 1, "text": "B."}, {"text": "C."})
    assert cli("resolve", "-o", f"ok.{suffix}", stdin=early).status == 0
    outcome = cli("resolve", "-o", f"a.{suffix}", stdin=early + json_lines({"text": "D."} | late))
    assert outcome.status == 1 and message in outcome.err and not Path(f"a.{suffix}").exists()


def test_tables_with_columns_in_another_order_are_joined(cli):
    Path("a.csv").write_text("id,text\n1,A.\n")
    Path("b.tsv").write_text("TEXT\tID\tmore\nB.\t2\tx\n")
    found = rows(cli("resolve", "a.csv", "b.tsv").out)
    assert [row[:3] for row in found] == [["id", "text", "more"], ["1", "A.", ""], ["2", "B.", "x"]]


def test_chunks_are_those_of_the_api_with_their_rows_fields(cli):
    expected = corefx.load().resolve(STORY).chunks(size=30)
    line = json_lines({"text": STORY, "chunk": 0, "entities": "mine"})
    found = objects(cli("resolve", "--chunk-size", 30, stdin=line).out)
    assert "Ada Okafor" in found[1]["text"]
    for number, (record, chunk) in enumerate(zip(found, expected, strict=True)):
        own = {
            name: getattr(chunk, name) for name in ("text", "start_char", "end_char", "entities")
        }
        assert record == own | {"chunk": number, "input_chunk": 0, "input_entities": "mine"}


def test_the_style_applies_to_rewriting_and_to_chunks(cli):
    out = cli("resolve", "--rewrite", "--style", "annotate", stdin=TOM).out
    assert out == "Tom left. He [Tom] ran.\n"
    out = cli("resolve", "--chunk-size", 30, "--style", "annotate", stdin=STORY).out
    assert objects(out)[1]["text"].startswith("She [Ada Okafor] opens")


def test_a_table_without_rows_keeps_its_columns(cli):
    assert cli("resolve", stdin="id,text,clusters\n").out == "id,text,input_clusters,clusters\r\n"
    assert cli("resolve", "-o", "a.parquet", stdin="id,text\n").status == 0
    assert pq.read_table("a.parquet").to_pydict() == {"id": [], "text": [], "clusters": []}
    pq.write_table(TYPED.slice(0, 0), "b.parquet")
    Path("c.json").write_text("[]")
    Path("d.csv").write_text("Text,n\n")
    assert cli("resolve", "b.parquet", "c.json", "d.csv", "-o", "out/") == (0, "", "")
    assert pq.read_table("out/b.parquet").schema.types[:8] == pq.read_schema("b.parquet").types
    assert Path("out/c.json").read_text() == "[]\n"
    assert Path("out/d.csv").read_text() == "Text,n,clusters\n"


def test_a_last_column_needs_no_name(cli):
    found = rows(cli("resolve", "--from", "csv", stdin="id,text,\n1,A.,\n2,B.,check\n").out)
    assert [row[2] for row in found] == ["", "", "check"]


@pytest.mark.parametrize(
    "texts", [['"Go."', '"Go," she said.'], ['"It is late,', "and cold,", 'and dark."']]
)
def test_tsv_is_unquoted_from_its_first_row(cli, texts):
    table = "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)
    assert [row[1] for row in rows(cli("resolve", stdin=table).out, delimiter="\t")[1:]] == texts


def test_quoted_tsv_keeps_its_indented_paragraphs(cli):
    found = rows(
        cli("resolve", "--from", "tsv", stdin='id\ttext\n1\t"A.\n\tB."\n').out, delimiter="\t"
    )
    assert found[1:] == [["1", "A.\n\tB.", "[]"]]


def test_a_lone_column_may_hold_its_own_name(cli):
    texts = ["Good, fast, text", "Slow, late", "Fine"]
    found = rows(cli("resolve", "--from", "csv", stdin="\n".join(["text", *texts])).out)
    assert [row[0] for row in found[1:]] == texts


def test_a_page_without_text_is_reported_and_its_code_stays(cli):
    Path("a.html").write_text("<div id=app></div><script>start()</script>")
    assert "a.html: the page has no visible text" in cli("resolve", "a.html").err
    Path("a.html").write_text(f"<p>{TOM}<pre>He ran.</pre>")
    assert cli("resolve", "a.html", "--rewrite").out == "Tom left. Tom ran.\n\n    He ran.\n"
    Path("a.html").write_text("\n" + "<div>" * 9000)
    assert "a.html, line 2: elements are nested" in cli("resolve", "a.html").err


def test_a_json_array_works_like_json_lines(cli):
    records = [{"id": 1, "text": TOM}, {"sentences": [["Tom", "left"]]}]
    expected = cli("resolve", stdin=json_lines(*records))
    assert cli("resolve", stdin=json.dumps(records)) == expected
    Path("a.json").write_text(json.dumps(records, indent=2))
    assert cli("resolve", "a.json") == expected
    cli("resolve", "a.json", "-o", "b.json")
    assert json.loads(Path("b.json").read_text()) == objects(expected.out)


def test_a_page_is_read_as_its_visible_text(cli):
    Path("a.html").write_text("<h1>News</h1><script>var a</script><p>Tom left. <b>He</b> ran.")
    assert cli("resolve", "a.html", "--rewrite").out == "News\n\nTom left. Tom ran.\n"


def test_a_folder_gets_a_file_for_each_input(cli):
    Path("in/sub").mkdir(parents=True)
    for name in ("a.txt", "a.md", "sub/b.html", "Dr. Smith"):
        Path("in", name).write_text(TOM)
    Path("in/c.csv").write_text(CLEAN)
    Path("in/bad.pdf").write_text("%PDF-1.4")

    def written(folder, *options):
        outcome = cli("resolve", "in", "-o", folder, "--on-error", "skip", *options)
        assert outcome.status == 0 and "bad.pdf has no document" in outcome.err
        return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*.*"))

    assert written("out/", "--rewrite") == ["Dr. Smith.txt", "a.md", "a.txt", "c.csv", "sub/b.txt"]
    assert Path("out/sub/b.txt").read_text() == "Tom left. Tom ran.\n"
    names = ["Dr. Smith.jsonl", "a.md.jsonl", "a.txt.jsonl", "c.jsonl", "sub/b.jsonl"]
    assert written("in/out/", "--to", "jsonl") == written("in/out", "--to", "jsonl") == names
    assert len(objects(Path("in/out/c.jsonl").read_text())) == 2


def test_json_from_parquet_holds_no_nan_or_infinity(cli):
    nan, inf = float("nan"), float("inf")
    pq.write_table(pa.table({"text": ["Hi."], "x": [-inf], "y": [{"a": [nan, 1.0]}]}), "a.parquet")
    (row,) = objects(cli("resolve", "a.parquet", "--to", "jsonl").out)
    assert (row["x"], row["y"]) == ("-inf", {"a": [None, 1.0]})
