import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
import shapely
from openpyxl import load_workbook
from qgis.core import (
    Qgis,
    QgsApplication,
    QgsFeature,
    QgsFeatureRequest,
    QgsProcessingException,
    QgsRectangle,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QDateTime, Qt

from support.builders import make_posts
from support.running import load, load_shapes, open_layer, run, save
from waypost.core.errors import Cancelled
from waypost.core.geo import LocalPlane
from waypost.core.posts import check_posts
from waypost.core.progress import Progress
from waypost.layers.crs import wgs84
from waypost.layers.geopackage import write_geopackage
from waypost.layers.output import Output

pytestmark = pytest.mark.usefixtures("qgis")


@pytest.fixture
def posts():
    return make_posts(
        ["007", "NA", "7"], [1, 30, 60.5], [0, 900, -4000], text=["=1+1", None, "é"]
    ).assign(
        fid=[1, 1, 1],
        score=[0.5, None, 2],
        seen=pd.array([True, None, False]),
        **{"field:lat": pd.array(["north", "south", None], "string")},
    )


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:25830"])
@pytest.mark.parametrize("in_memory", [False, True])
def test_fields_and_points_come_through_a_step_unchanged(posts, tmp_path, crs, in_memory):
    source = open_layer(save(posts, tmp_path / "in.gpkg", crs))
    if in_memory:
        source = source.materialize(QgsFeatureRequest())
    result = run(
        "mergeposts", tmp_path, INPUT=source, **({"OUTPUT": "memory:"} if in_memory else {})
    )
    assert open_layer(result["OUTPUT"]).crs().authid() == crs
    pd.testing.assert_frame_equal(
        load(result["OUTPUT"])[posts.columns], posts, check_dtype=False, atol=1e-9, rtol=0
    )


@pytest.mark.parametrize("ending", ["shp", "geojson", "fgb"])
def test_other_formats_keep_ids_and_times(posts, tmp_path, ending):
    source = save(posts.drop(columns="fid"), tmp_path / "in.gpkg")
    written = run("mergeposts", tmp_path, INPUT=source, OUTPUT=tmp_path / f"out.{ending}")["OUTPUT"]
    back = check_posts(load(written)).sort_values("post_id", ignore_index=True)
    pd.testing.assert_frame_equal(back[["post_id", "user_id", "time"]], posts.iloc[:, :3])


def test_a_crs_whose_best_datum_grid_is_not_installed_loses_no_point(tmp_path):
    new_york = make_posts(["a", "b"], 1, [0, 900], plane=LocalPlane(-73.98, 40.75))
    back = load(save(new_york, tmp_path / "in.gpkg", "EPSG:2263"))
    assert back["lon"].tolist() == pytest.approx(new_york["lon"].tolist(), abs=1e-7)


def test_a_model_saved_as_geojson_still_places_posts(tmp_path):
    source = save(make_posts(range(9), 14, range(9)), tmp_path / "in.gpkg")
    areas = run("clusters", tmp_path, INPUT=source, AREAS=tmp_path / "areas.geojson")["AREAS"]
    placed = load(run("assignareas", tmp_path, INPUT=source, AREAS=areas)["OUTPUT"])
    assert placed["area_id"].tolist() == [1] * 9


def test_a_file_too_large_for_memory_is_refused_at_once(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as sparse:
        sparse.truncate(QgsApplication.systemMemorySizeMb() * 2**20)
    with pytest.raises(QgsProcessingException, match="GB of memory"):
        run("importposts", tmp_path, FILE=tmp_path / "huge.csv")
    (tmp_path / "huge.csv").unlink()


def test_a_layer_filter_is_respected(posts, tmp_path):
    source = open_layer(save(posts, tmp_path / "in.gpkg"))
    source.setSubsetString("user_id = 'NA'")
    assert load(run("mergeposts", tmp_path, INPUT=source)["OUTPUT"])["user_id"].tolist() == ["NA"]


def test_a_formula_stays_text_in_a_csv(posts, tmp_path):
    run("mergeposts", tmp_path, INPUT=save(posts, tmp_path / "in.gpkg"), OUTPUT=tmp_path / "o.csv")
    assert pd.read_csv(tmp_path / "o.csv")["text"][0] == "'=1+1"


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_posts_saved_as_a_spreadsheet_can_be_imported_again(tmp_path, ending):
    posts = make_posts(["007", "7"], [1, 30], [0, 900], text=["one", "two"])
    sheet = tmp_path / f"out.{ending}"
    run("mergeposts", tmp_path, INPUT=save(posts, tmp_path / "in.gpkg"), OUTPUT=sheet)
    back = load(run("importposts", tmp_path, FILE=sheet)["OUTPUT"])
    columns = ["user_id", "time", "text", "lon", "lat"]
    pd.testing.assert_frame_equal(back[columns], posts[columns])


def test_a_formula_stays_text_in_a_workbook(posts, tmp_path):
    run("mergeposts", tmp_path, INPUT=save(posts, tmp_path / "in.gpkg"), OUTPUT=tmp_path / "o.xlsx")
    cells = [cell for row in load_workbook(tmp_path / "o.xlsx").active for cell in row]
    assert [cell.data_type for cell in cells if cell.value == "=1+1"] == ["s"]


def test_a_shapefile_that_would_cut_text_is_refused(posts, tmp_path):
    source = save(posts.assign(text="x" * 300), tmp_path / "in.gpkg")
    with pytest.raises(QgsProcessingException, match="would cut the field 'text'"):
        run("mergeposts", tmp_path, INPUT=source, OUTPUT=tmp_path / "out.shp")
    assert [file.name for file in tmp_path.iterdir()] == ["in.gpkg"]


def test_two_outputs_cannot_share_a_file_but_can_share_its_tables(posts, tmp_path):
    source, both = save(posts, tmp_path / "in.gpkg"), tmp_path / "both.gpkg"
    with pytest.raises(QgsProcessingException, match="also the output OUTPUT"):
        run("mergeposts", tmp_path, INPUT=source, OUTPUT=both, REMOVED=both)
    tables = {
        name: f"ogr:dbname='{both}' table=\"{name}\" (geom)" for name in ("OUTPUT", "REMOVED")
    }
    result = run("mergeposts", tmp_path, INPUT=source, **tables)
    assert [len(load(result[name])) for name in tables] == [3, 0]
    assert load(result["OUTPUT"])["fid"].tolist() == [1, 1, 1]


def test_the_style_is_saved_inside_the_geopackage(posts, tmp_path):
    result = run("mergeposts", tmp_path, INPUT=save(posts, tmp_path / "in.gpkg"))
    layer = open_layer(result["OUTPUT"])
    assert layer.renderer().symbol().color().name() == "#0072b2"
    assert layer.fields().field("user_id").alias() == "User"


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:25830"])
def test_polygons_read_alike_from_a_geopackage_and_from_memory(tmp_path, crs):
    west = np.linspace(-3.8, -3.6, 12_000)
    squares = shapely.box(west, 40.4, west + 0.01, 40.41)
    squares[5] = None
    frame = pd.DataFrame({"number": np.arange(len(west)), "geometry": squares})
    layer = open_layer(save(frame, tmp_path / "in.gpkg", crs, "Polygon"))
    for read in map(load_shapes, (layer, layer.materialize(QgsFeatureRequest()))):
        assert read["number"].tolist() == frame["number"].tolist()
        same = shapely.equals_exact(read["geometry"].to_numpy(), squares, 1e-8)
        assert np.flatnonzero(~same).tolist() == [5] and read["geometry"][5] is None


def test_date_times_that_gain_a_zone_far_down_a_layer_keep_their_meaning():
    layer = QgsVectorLayer("None?field=time:datetime", "", "memory")
    times = ["2016-02-01T09:00:00"] * 10_000 + [None] * 10_000 + ["2016-02-01T09:00:00+02:00"]
    features = [QgsFeature(layer.fields()) for _ in times]
    for feature, time in zip(features, times, strict=True):
        feature["time"] = time and QDateTime.fromString(time, Qt.DateFormat.ISODate)
    layer.dataProvider().addFeatures(features)
    read = load(layer)["time"].dropna().map(pd.Timestamp).tolist()
    assert read[::10_000] == [pd.Timestamp(times[0]), pd.Timestamp(times[-1])]


@pytest.mark.parametrize("stop_at", [0.3, 0.6])
def test_a_cancel_while_replacing_a_table_leaves_it_whole(tmp_path, stop_at):
    path = tmp_path / "mine.gpkg"
    save(make_posts(["a", "b"], 1), path)
    many, shown = make_posts("c", 1, np.arange(140_000)), [0]
    progress = Progress(show=shown.append, is_cancelled=lambda: shown[-1] >= stop_at)
    with pytest.raises(Cancelled):
        write_geopackage(path, {"mine": Output(many, wgs84())}, progress)
    assert load(path)["user_id"].tolist() == ["a", "b"]


def test_a_folder_of_packed_files_too_large_for_memory_is_refused_at_once(tmp_path):
    (tmp_path / "posts").mkdir()
    for month in range(12):
        with (tmp_path / "posts" / f"{month}.csv.gz").open("wb") as file:
            file.truncate(QgsApplication.systemMemorySizeMb() * 2**20 // 60)
    with pytest.raises(QgsProcessingException, match="Split it"):
        run("importposts", tmp_path, FILE=tmp_path / "posts")


@pytest.mark.parametrize("count", [100, 500_001])
def test_small_and_large_layers_get_a_spatial_index(tmp_path, count):
    points = pd.DataFrame({"number": np.arange(count), "lon": np.arange(count) / 1e4, "lat": 40.0})
    layer = open_layer(save(points, tmp_path / "Joe's posts.gpkg"))
    assert layer.hasSpatialIndex() == Qgis.SpatialIndexPresence.Present
    found = layer.getFeatures(QgsRectangle(0.00095, 39, 0.00125, 41))
    assert sorted(feature["number"] for feature in found) == [10, 11, 12]
    assert layer.extent().xMaximum() == pytest.approx((count - 1) / 1e4)


def test_a_layer_that_only_a_light_step_could_hold_is_refused_by_a_heavy_one(posts, tmp_path):
    source = save(posts, tmp_path / "in.gpkg")
    claimed = QgsApplication.systemMemorySizeMb() * 2**20 // 600
    with closing(sqlite3.connect(source)) as file, file:
        file.execute("UPDATE gpkg_ogr_contents SET feature_count = ?", [claimed])
    assert len(load(run("mergeposts", tmp_path, INPUT=source)["OUTPUT"])) == 3
    with pytest.raises(QgsProcessingException, match="Split it"):
        run("evaluate", tmp_path, INPUT=source)
