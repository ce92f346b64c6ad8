import bz2
import csv
import gzip
import json
import lzma
import random
import zipfile

import pandas as pd
import pytest

from support.reading import INPUTS, assert_six_posts, read_text, source
from waypost.core.errors import Cancelled, WaypostError
from waypost.core.progress import Progress
from waypost.core.reading.importing import import_posts
from waypost.core.reading.nested import read_json
from waypost.core.reading.settings import ReadSettings

CLEAN = (INPUTS / "clean.csv").read_text(encoding="utf-8")
HEADER = "user,time,lon,lat,text\n"
ROW = "{},2016-03-26T08:15:00Z,-3.7,40.4,{}\n"


def typed():
    frame = source().astype({"lon": float, "lat": float})
    return frame.assign(time=pd.to_datetime(frame["time"]))


def local():
    frame = typed()
    return frame.assign(time=frame["time"].dt.tz_convert("Europe/Madrid").dt.tz_localize(None))


def nested():
    return [
        {"author": {"id": user, "created_at": "2009-01-01"}, "post": {"time": time, "text": text}}
        | {"venue": {"location": {"lat": float(lat), "lng": float(lon)}}}
        for user, time, lon, lat, text in source().itertuples(index=False)
    ]


def features():
    return [
        {"type": "Feature", "properties": {"user": user, "time": time, "text": text}}
        | {"geometry": {"type": "Point", "coordinates": [float(lon), float(lat)]}}
        for user, time, lon, lat, text in source().itertuples(index=False)
    ]


def workbook(path):
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Notes": ["Exported on Monday"]}).to_excel(book, sheet_name="About")
        local().to_excel(book, sheet_name="Posts", startrow=2, startcol=1, index=False)


def archive(path):
    with zipfile.ZipFile(path, "w") as file:
        file.writestr("export/readme.txt", "These posts were collected in Madrid, in 2016.")
        file.writestr("__MACOSX/._a.csv", b"\0\5\x16\7")
        file.writestr("export/a.csv", source()[:2].to_csv(index=False))
        file.writestr("export/b.json", source()[2:].to_json(orient="records"))


def folder(path):
    """Only the first file shows that the day comes first."""
    path.mkdir()
    frame = local().assign(time=lambda posts: posts["time"].dt.strftime("%d/%m/%Y %H:%M"))
    for number, rows in enumerate((frame[:4], frame[4:5], frame[5:])):
        rows.to_csv(path / f"{number}.csv", index=False)
    (path / "map.png").write_bytes(b"\x89PNG")


def text(content, encoding="utf-8"):
    return lambda path: path.write_bytes(content.encode(encoding))


WRITERS = {
    "packed.CSV.GZ": lambda path: path.write_bytes(gzip.compress(CLEAN.encode())),
    "archive.zip": archive,
    "folder": folder,
    "book.xlsx": workbook,
    "typed.parquet": lambda path: typed().astype({"lat": "float32"}).to_parquet(path),
    "local.parquet": lambda path: local().astype({"user": "category"}).to_parquet(path),
    "nested.parquet": lambda path: pd.DataFrame(nested()).to_parquet(path),
    "unicode.txt": text(source().to_csv(sep="\t", index=False), "utf-16"),
    "pipes.txt": text(source().to_csv(sep="|", index=False)),
    "old_mac.csv": text(CLEAN.replace("\n", "\r")),
    "quoted.csv": text(source().to_csv(index=False, quoting=csv.QUOTE_ALL)),
    "backslashes.csv": text(CLEAN.replace('""impresionante""', r"\"impresionante\"")),
    "spaces.csv": text(CLEAN.replace(",", ", ").replace(",  ", ", ")),
    "excel_hint.csv": text("sep=;\n" + source().to_csv(sep=";", index=False) + ";;;;\n"),
    "joined.csv": text(source()[:3].to_csv(index=False) + source()[3:].to_csv(index=False)),
    "accents_apart.csv": text(CLEAN.replace("é", "e\u0301")),
    "short_last_row.csv": text(CLEAN.rstrip(",\n")),
    "no_header.csv": text(CLEAN.partition("\n")[2]),
    "no_header.tsv": text(source().iloc[:, ::-1].to_csv(sep="\t", index=False, header=False)),
    "wrapped.json": text(json.dumps({"count": 6, "result": {"items": nested()}}, indent=1)),
    "nested.jsonl": text("\n".join(map(json.dumps, nested()))),
    "features.json": text(json.dumps({"type": "FeatureCollection", "features": features()})),
    **{f"{way}.json": text(source().to_json(orient=way)) for way in ("columns", "index", "split")},
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_posts_and_ids(name, tmp_path):
    WRITERS[name](tmp_path / name)
    posts, removed = import_posts(tmp_path / name)
    assert_six_posts(posts)
    assert list(posts["post_id"]) == list(import_posts(INPUTS / "clean.csv")[0]["post_id"])
    assert removed.empty


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("seed", range(4))
def test_whatever_the_csv_module_writes_is_read_back(separator, seed, tmp_path):
    chance = random.Random(seed)
    texts = ["a" + "".join(chance.choices(',;\t"\n\\ é😀1', k=8)) + "z" for _ in range(60)]
    frame = source().sample(60, replace=True, random_state=seed).assign(text=texts)
    frame = frame.sample(frac=1, axis=1, random_state=seed)
    posts, _ = read_text(tmp_path, frame.to_csv(sep=separator, index=False))
    assert list(posts["text"]) == texts


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    "texts", [['"open', "plain", "last"], ['"open', "plain", 'twelve inches: 12"'], ['"Hi" I said']]
)
def test_stray_quotes_swallow_no_row(separator, texts, tmp_path):
    content = HEADER + "".join(ROW.format(user, text) for user, text in enumerate(texts))
    assert list(read_text(tmp_path, content.replace(",", separator))[0]["text"]) == texts


@pytest.mark.parametrize(
    "text", ["see\n40.41,-3.70\nnice", "At 10:00: 10.5, 3.2, a, b, c\nrain 0.5, ok"]
)
def test_numbers_in_a_text_of_several_lines_are_not_taken_for_rows(text, tmp_path):
    assert list(read_text(tmp_path, HEADER + ROW.format("a", f'"{text}"'))[0]["text"]) == [text]


def test_uneven_rows_keep_their_order_and_long_ones_are_removed(tmp_path):
    short = ROW.format("b", "").replace(",\n", "\n\n")
    rows = [ROW.format("a", '"two\nlines"'), short, ROW.format("c", "x,y"), ROW.format("d", "x,,")]
    posts, removed = read_text(tmp_path, HEADER + "".join(rows) + ROW.format("e", "x"))
    assert list(posts["user_id"]) == list("abde")
    assert removed[["user_id", "reason"]].values.tolist() == [["c", "More values than columns"]]


def test_a_broken_line_of_json_spoils_only_itself(tmp_path):
    lines = "\n".join(map(json.dumps, nested())) + '\n{"author": {"id'
    posts, removed = read_text(tmp_path, lines, "posts.jsonl")
    assert_six_posts(posts)
    assert list(removed["reason"]) == ["Broken JSON: line 7"]


def test_the_encoding_can_be_named(tmp_path):
    content = (HEADER + ROW.format("a", "Łódź")).encode("cp1250")
    assert read_text(tmp_path, content, encoding="cp1250")[0]["text"][0] == "Łódź"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.csv", b"", "holds no CSV"),
        ("header.csv", HEADER, "no rows"),
        ("cut.csv.gz", gzip.compress(CLEAN.encode())[:90], "cannot be read"),
        ("text.zip", CLEAN, "cannot be read"),
        ("text.xlsx", CLEAN, "cannot be read"),
        ("text.parquet", CLEAN, "not a Parquet file"),
        ("cut.json", json.dumps(nested(), indent=1)[:300], "broken JSON at line"),
        ("unclosed.json", json.dumps(nested(), indent=1)[:-1], "broken JSON at line"),
        ("numbers.json", "[1, 2]", "holds no CSV"),
        ("noise.csv", random.Random(0).randbytes(4000), "not text|No column"),
    ],
    ids=lambda value: value if str(value)[-8:].count(".") else "",
)
def test_a_file_that_holds_no_posts_is_refused(name, content, message, tmp_path):
    with pytest.raises(WaypostError, match=message):
        read_text(tmp_path, content, name)


@pytest.mark.parametrize(("suffix", "packer"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_cancel_is_heard_before_a_packed_file_has_been_unpacked(tmp_path, suffix, packer):
    # Its end is damaged, so reading that far would give another error.
    path = tmp_path / f"posts.csv.{suffix}"
    path.write_bytes(packer.compress(b"0123456789" * 900_000)[:-6])
    shown = []
    with pytest.raises(Cancelled):
        import_posts(path, progress=Progress(show=shown.append, is_cancelled=lambda: any(shown)))


def test_a_cancel_is_heard_before_one_large_json_object_has_been_decoded():
    broken_at_its_end = json.dumps({"posts": [{"user": 1}] * 20_000}).encode()[:-1]
    with Progress(is_cancelled=lambda: True).running(), pytest.raises(Cancelled):
        list(read_json(broken_at_its_end, "posts.json", ReadSettings(), Progress()))


def test_the_bar_moves_through_the_posts_of_one_large_json_object():
    data, shown = json.dumps({"posts": [{"user": 1}] * 40_000}).encode(), []
    list(read_json(data, "posts.json", ReadSettings(), Progress(show=shown.append)))
    assert sorted(set(shown)) == [0, 0.25, 0.5, 0.75]


def test_a_cancel_stops_the_reading():
    with pytest.raises(Cancelled):
        import_posts(INPUTS / "clean.csv", progress=Progress(is_cancelled=lambda: True))


def test_real_files_import_with_no_parameter(data):
    for path in sorted(data.glob("*.csv.gz")):
        rows = pd.read_csv(path, sep=";" if "edinburgh" in path.name else ",", dtype=str)
        posts, removed = import_posts(path)
        assert len(posts) + len(removed) == len(rows)
        assert len(posts) > 0.95 * len(rows)
        assert posts["post_id"].is_unique
        if "gowalla" in path.name:
            for (lon, lat), offsets in {
                (-97.74, 30.27): {-360, -300},
                (-122.42, 37.77): {-480, -420},
                (-112.07, 33.45): {-420},
            }.items():
                near = ((posts["lon"] - lon).abs() < 0.3) & ((posts["lat"] - lat).abs() < 0.3)
                assert set(posts["utc_offset"][near]) == offsets


@pytest.mark.parametrize("as_lines", [False, True])
def test_a_field_that_first_appears_far_down_a_json_file_is_kept(tmp_path, as_lines):
    records = [{"user": n, "time": 1454317200 + n, "lon": -3.7, "lat": 40.4} for n in range(20_005)]
    records[15_000]["mood"] = "glad"
    text = "\n".join(map(json.dumps, records)) if as_lines else json.dumps(records)
    posts, removed = read_text(tmp_path, text, "posts.json")
    assert posts["user_id"].tolist() == list(map(str, range(20_005))) and removed.empty
    assert posts["mood"].dropna().to_dict() == {15_000: "glad"}


@pytest.mark.parametrize("text", ["浇靠拷涝浇靠拷涝", "鬱靄龘齉鱻麤", "ฝนตกหนัก", "№ 7 ℃ ㎡"])
def test_rare_characters_in_utf8_are_not_taken_for_a_code_page(tmp_path, text):
    rows = source().assign(text=[text, *source()["text"][1:]])
    for name, content in (
        ("a.json", rows.to_json(orient="records", force_ascii=False, indent=1)),
        ("a.csv", rows.to_csv()),
    ):
        assert read_text(tmp_path, content, name)[0]["text"][0] == text
