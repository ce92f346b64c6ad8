import numpy as np
import pytest
from pyproj import Geod

from waypost.core.geo import LocalPlane


@pytest.mark.parametrize("origin", [(-3.7, 40.4), (179.95, 0), (10, 89.7), (-60, -70)])
@pytest.mark.parametrize(("reach_m", "error_m"), [(5e3, 0.001), (1.5e5, 0.1), (1e7, 0.1)])
def test_the_plane_keeps_geodesic_distances_and_bearings(origin, reach_m, error_m):
    geod, plane = Geod(ellps="WGS84"), LocalPlane(*origin)
    xy = np.random.default_rng(0).uniform(-reach_m, reach_m, (500, 2))
    starts = np.tile(origin, (len(xy), 1)).T
    lon, lat, _ = geod.fwd(*starts, np.degrees(np.arctan2(*xy.T)), np.hypot(*xy.T))
    assert np.abs(plane.project(lon, lat) - xy).max() < error_m
    assert geod.inv(*plane.unproject(xy), lon, lat)[2].max() < error_m


def test_the_far_side_of_the_earth_is_not_taken_for_near():
    xy = LocalPlane(10, 20).project(np.array([-170.0, -170.1]), np.array([-20.0, -20.1]))
    assert (np.hypot(*xy.T) > 1.99e7).all()
