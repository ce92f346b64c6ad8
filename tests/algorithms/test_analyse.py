import re
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pandas as pd
import processing
import pytest
from qgis.core import (
    QgsDateTimeRange,
    QgsExpression,
    QgsProcessingException,
    QgsProcessingModelAlgorithm,
    QgsProject,
    QgsVectorLayerTemporalContext,
)

from support.running import load, open_layer, qgis_process, render, run, save
from waypost.algorithms.provider import MODELS_FOLDER
from waypost.core.geo import distance_m
from waypost.core.sample.city import DISTRICTS
from waypost.core.sample.generator import make_sample
from waypost.layers.project import write_project

pytestmark = pytest.mark.usefixtures("qgis")


def table(path, name):
    return load(f"{path}|layername={name}")


@pytest.fixture(scope="module")
def sample():
    return make_sample(6000)


@pytest.fixture(scope="module")
def export(sample, tmp_path_factory):
    path = tmp_path_factory.mktemp("analyse") / "posts.csv"
    sample.export().to_csv(path, index=False)
    return path


@pytest.fixture(scope="module")
def result(qgis, export):
    output = export.with_name("day.gpkg")
    return qgis_process("waypost:analyse", {"FILE": str(export), "OUTPUT": str(output)})


def test_a_file_and_an_output_give_four_files(result):
    assert {name: Path(path).name for name, path in result.items() if Path(path).exists()} == {
        "OUTPUT": "day.gpkg",
        "PERSONAL": "day_personal.gpkg",
        "REPORT": "day_report.html",
        "PROJECT": "day_map.qgz",
    }
    kept, removed = (table(result["PERSONAL"], name) for name in ("posts", "removed"))
    assert len(kept) + len(removed) == 6000
    assert len(table(result["PERSONAL"], "cleaned")) == kept["merged"].sum()
    assert set(table(result["PERSONAL"], "predictions")["user_id"]) == set(kept["user_id"])


def test_the_areas_are_the_planted_districts(result):
    areas = table(result["OUTPUT"], "areas")
    planted = pd.DataFrame(DISTRICTS)
    apart = distance_m(areas[["lon"]], areas[["lat"]], planted["lon"], planted["lat"])
    assert apart.min(axis=1).max() < 900
    assert (apart.min(axis=0) < 300).all()


def test_what_is_shared_holds_no_user_id_and_no_post_text(result, sample):
    with closing(sqlite3.connect(result["OUTPUT"])) as database:
        shared = "\n".join(database.iterdump())
    with zipfile.ZipFile(result["PROJECT"]) as project:
        shared += project.read("day_map.qgs").decode()
    shared = (shared + Path(result["REPORT"]).read_text("utf-8")).lower()
    assert "saveuser" not in shared and not re.search(r"<author>\w", shared)
    assert not re.search(r"sample-(\d|feed|shop)", shared)
    assert not [text for text in sample.posts["text"].str.lower()[::10] if text in shared]
    for name in ("areas", "flows", "patterns", "activity", "topics", "tags", "metrics"):
        assert table(result["OUTPUT"], name)["users"].min() >= 3, name


def test_the_report_needs_no_network_and_names_no_folder(result):
    report = Path(result["REPORT"]).read_text("utf-8")
    assert not re.search(r'(src|href)="(?!data:|#)', report)
    assert str(Path(result["OUTPUT"]).parent) not in report


def test_the_project_opens_on_one_slot_drawn_in_its_colour(result):
    project = QgsProject()
    assert project.read(result["PROJECT"])
    shown = [layer for layer in project.layerTreeRoot().checkedLayers() if layer.isSpatial()]
    assert [layer.source().split("layername=")[1].split("|")[0] for layer in shown] == [
        "flows",
        "areas",
        "activity",
    ]
    for layer in shown:
        image = render([layer], project.viewSettings().defaultViewExtent(), (400, 300))
        inked = sum(image.pixel(x, y) != 0xFFFFFFFF for x in range(400) for y in range(300))
        assert inked > 300, layer.name()
    project.clear()


def test_making_the_project_leaves_the_result_as_it_was_and_readable(result, tmp_path, capfd):
    copy = tmp_path / "copy.gpkg"
    copy.write_bytes(before := Path(result["OUTPUT"]).read_bytes())
    write_project(tmp_path / "copy.qgz", copy)
    assert "ERROR" not in capfd.readouterr().err
    assert copy.read_bytes() == before and not list(tmp_path.glob("*-wal"))


def test_the_temporal_controller_shows_one_slot_at_a_time(result):
    project = QgsProject()
    project.read(result["PROJECT"])
    areas, day = project.mapLayersByName("Areas")[0], project.timeSettings().temporalRange()
    context = QgsVectorLayerTemporalContext()
    context.setLayer(areas)
    for hour, slot in ((0, 1), (6, 1), (7, 2), (12, 3), (19, 4), (23, 5)):
        frame = QgsDateTimeRange(*(day.begin().addSecs(3600 * h) for h in (hour, hour + 1)))
        shown = areas.getFeatures(areas.temporalProperties().createFilterString(context, frame))
        assert {area["slot"] for area in shown} == {slot}
    project.clear()


def test_areas_can_be_coloured_by_their_main_topic(result, tmp_path):
    topics = f"{result['OUTPUT']}|layername=topics"
    posts = f"{result['PERSONAL']}|layername=posts"
    areas = open_layer(
        run("clusters", tmp_path, INPUT=posts, TOPICS=topics, BY_TOPIC=True)["AREAS"]
    )
    legend = [category.label() for category in areas.renderer().categories()]
    assert len(legend) > 5 and set(legend[:-1]) <= set(load(topics)["label"])


def test_users_text_stays_text_in_map_tips(sample, tmp_path):
    posts = sample.posts.iloc[[0]].assign(text="<script>[% 1+1 %]")
    layer = open_layer(
        run("mergeposts", tmp_path, INPUT=save(posts, tmp_path / "in.gpkg"))["OUTPUT"]
    )
    context = layer.createExpressionContext()
    context.setFeature(next(layer.getFeatures()))
    tip = QgsExpression.replaceExpressionText(layer.mapTipTemplate(), context)
    assert "&lt;script&gt;[% 1+1 %]" in tip and "<script" not in tip


def test_the_shipped_model_gives_the_same_result(result, export, tmp_path):
    files = {"topics": "OUTPUT", "areas": "OUTPUT", "flows": "OUTPUT", "weights": "OUTPUT"}
    files |= {"posts": "PERSONAL", "predictions": "PERSONAL"}
    outputs = {name: str(tmp_path / f"{name}.gpkg") for name in files}
    qgis_process(str(MODELS_FOLDER / "daily.model3"), {"FILE": str(export), **outputs})
    for name, file in files.items():
        pd.testing.assert_frame_equal(load(outputs[name]), table(result[file], name), obj=name)


def test_the_other_shipped_models_clean_and_predict(result, export, tmp_path):
    def run_model(name, **parameters):
        model = QgsProcessingModelAlgorithm()
        assert model.fromFile(str(MODELS_FOLDER / f"{name}.model3"))
        return processing.run(model, {"FILE": str(export), **parameters})

    cleaned = run_model(
        "cleaning", cleaned=str(tmp_path / "c.gpkg"), merged=str(tmp_path / "m.gpkg")
    )
    pd.testing.assert_frame_equal(load(cleaned["cleaned"]), table(result["PERSONAL"], "cleaned"))
    saved = {
        n.upper(): f"{result['OUTPUT']}|layername={n}"
        for n in ("areas", "flows", "topics", "weights")
    }
    predicted = run_model("prediction", **saved, predictions=str(tmp_path / "p.gpkg"))
    assert set(load(predicted["predictions"])["to_slot"]) == {1, 2, 3, 4, 5}


@pytest.mark.parametrize("engine", [0, 1], ids=["built-in", "gensim"])
def test_saved_layers_predict_for_posts_they_never_saw(engine, sample, tmp_path):
    source = save(sample.posts.head(3000), tmp_path / "in.gpkg", "EPSG:25830")
    output = run("analyse", tmp_path, INPUT=source, ENGINE=engine, EVALUATE=False)["OUTPUT"]
    saved = {n.upper(): f"{output}|layername={n}" for n in ("areas", "flows", "topics")}
    assert open_layer(saved["AREAS"]).crs().authid() == "EPSG:25830"
    new = make_sample(300, seed=5).posts
    given = save(new, tmp_path / "new.gpkg")
    predicted = load(
        run("predict", tmp_path, INPUT=given, METHOD=1, LATEST_ONLY=False, **saved)["OUTPUT"]
    )
    assert len(predicted) == 4 * len(new) and predicted["prob"].between(0, 1).all()
    with pytest.raises(QgsProcessingException, match="fitted with topics"):
        run("predict", tmp_path, INPUT=given, AREAS=saved["AREAS"], FLOWS=saved["FLOWS"])


def test_users_text_stays_text_in_the_report(sample, tmp_path):
    posts = sample.posts.head(2000).drop(columns="text").assign(place="<script>alert(1)</script>")
    results = run("analyse", tmp_path, INPUT=save(posts, tmp_path / "in.gpkg"), EVALUATE=False)
    report = Path(results["REPORT"]).read_text("utf-8")
    assert "&lt;script&gt;" in report and "<script" not in report
