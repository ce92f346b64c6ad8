"""The zip in the real desktop, on a virtual screen and a clean profile."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support.installed import build_zip
from waypost.core import palette

# A new profile would otherwise ask the internet for news, fonts and plugin updates.
OFFLINE = r"""
[core]
httpsfeedqgisorg\disabled=true
NewsFeed\httpsfeedqgisorg\disabled=true
[fonts]
downloadMissingFonts=false
[plugin-manager]
automatically-check-for-updates=false
"""

pytestmark = pytest.mark.skipif(not shutil.which("xvfb-run"), reason="xvfb-run is not installed")


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desktop")
    archive = build_zip(folder)
    # The first two would hide the screen and the zip behind the checkout.
    dropped = ("QT_QPA_PLATFORM", "QGIS_PLUGINPATH", "QGIS_CUSTOM_CONFIG_PATH")
    environment = {key: value for key, value in os.environ.items() if key not in dropped}
    paths = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    environment |= {
        "PYTHONPATH": os.pathsep.join(p for p in paths if not (Path(p) / "waypost").exists()),
        "WAYPOST_SESSION": str(folder),
        "WAYPOST_ZIP": str(archive),
    }
    (folder / "offline.ini").write_text(OFFLINE)
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1000x24"]
    desktop = ["qgis", "--nologo", "--noversioncheck", "--profiles-path", folder / "profile"]
    desktop += ["--globalsettingsfile", folder / "offline.ini"]
    script = ["--code", Path(__file__).with_name("desktop_session.py")]
    done = subprocess.run(
        [*screen, *desktop, *script], env=environment, capture_output=True, text=True, timeout=600
    )
    assert (folder / "seen.json").exists(), done.stderr
    ending = {"exit_code": done.returncode, "stderr": done.stderr}
    return json.loads((folder / "seen.json").read_text()) | ending


def test_nothing_goes_wrong(seen):
    assert seen["errors"] == []
    assert "profile" in seen["installed_in"]


def test_qgis_closes_without_a_crash(seen):
    assert seen["exit_code"] == 0, seen["stderr"]


def test_a_second_run_from_the_dialog_replaces_the_first_on_the_map(seen):
    assert seen["groups"] == [["madrid"], ["madrid"]]
    assert seen["heat_map_colour"] == palette.MUTED
    assert seen["after_analysis"][:2] == ["Where they go next", "Where people gather"]


def test_the_explorer_steps_and_plays_through_the_day(seen):
    assert (seen["stepped_to"], seen["played_to"]) == (2, 4)


def test_a_click_on_an_area_shows_it_in_the_panel_the_chart_and_the_map(seen):
    clicked = seen["clicked"]
    assert "nuevosministerios" in clicked["title"] and seen["plain_titles"]
    assert clicked["rhythm"][9] > 20 and clicked["rhythm"][2] == 0
    assert clicked["marks"] > 3 and clicked["in_chart"]
    assert seen["chart_chose"] == [True, 5]


def test_where_next_sends_a_museum_goer_on_to_the_park(seen):
    assert seen["next"][0].startswith("Afternoon")
    assert any("parque" in label for label in seen["next"][1:])


def test_the_menu_opens_a_ready_made_model_in_the_designer(seen):
    assert {"importposts", "clusters", "predict"} <= set(seen["model_steps"])


def test_unloading_leaves_nothing_and_reloading_brings_it_back(seen):
    assert seen["unloaded"] == {"menus": 0, "docks": 0, "marks": 0, "provider": False}
    assert seen["reloaded"] == {"menus": 1, "docks": 0, "marks": 0, "provider": True}
