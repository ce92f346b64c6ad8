import numpy as np
import pandas as pd
import pytest
import shapely
from sklearn.linear_model import PoissonRegressor

from waypost.core.errors import WaypostError
from waypost.core.report.comparison import comparison_report
from waypost.core.travel.comparison import compare_matrices
from waypost.core.travel.gravity import fit_gravity
from waypost.core.travel.matrices import Matrices, line_up, official_pairs
from waypost.core.travel.places import Places
from waypost.core.travel.settings import ComparisonSettings

AT = {"Ayr": (0, 0), "Bath": (1, 0), "Cork": (0, 2)}
PAIRS = [(start, end) for start in AT for end in AT if start != end]


def flows(trips):
    number = {name: index + 1 for index, name in enumerate(AT)}
    return pd.DataFrame(
        {
            "from_area": number[start],
            "to_area": number[end],
            "from_label": start,
            "to_label": end,
            "trips": count,
            "geometry": shapely.linestrings([AT[start], AT[end]]),
        }
        for (start, end), count in zip(PAIRS, trips, strict=True)
    )


def survey(counts, spelling=None):
    table = pd.DataFrame(PAIRS, columns=["o", "d"]).map(spelling or str).assign(n=counts)
    return official_pairs(table, "o", "d", "n")


def test_the_measures_on_a_case_worked_by_hand():
    matrices = line_up(flows([1, 2, 3, 4, 5, 6]), survey([20, 10, 30, 40, 50, 60]))
    figures = compare_matrices(matrices).figures
    assert figures["kendall_tau"] == pytest.approx(13 / 15)
    assert figures["common_part"] == pytest.approx(200 / 210)
    assert figures["frobenius"] == pytest.approx(np.sqrt(200))
    both = compare_matrices(matrices, ComparisonSettings(both_ways=True)).pairs
    assert sorted(both["official"]) == [50, 60, 100]


def test_an_unrelated_matrix_beats_about_half_of_the_random_ones():
    random, beaten = np.random.default_rng(0), []
    for _ in range(20):
        ours, theirs, km = random.lognormal(3, 0.5, (3, 12, 12)) * (1 - np.eye(12))
        matrices = Matrices(list("abcdefghijkl"), ours, theirs, km)
        comparison = compare_matrices(matrices, ComparisonSettings(trials=50))
        beaten.append(comparison.figures["random_beaten"])
    assert np.mean(beaten) == pytest.approx(0.5, abs=0.15)


def test_gravity_is_the_poisson_regression_with_a_factor_for_each_end():
    random = np.random.default_rng(0)
    xy, mass = random.uniform(0, 500, (9, 2)), random.lognormal(5, 1, 9)
    km = np.linalg.norm(xy[:, None] - xy, axis=2)
    start, end = np.nonzero(km)
    trips = np.zeros((9, 9))
    trips[start, end] = random.poisson(mass[start] * mass[end] / km[start, end] ** 1.5)
    terms = np.column_stack([-np.log(km[start, end]), np.eye(9)[start, 1:], np.eye(9)[end, 1:]])
    peer = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-9)
    peer.fit(terms, trips[start, end])
    model = fit_gravity(trips, km)
    assert model.exponent == pytest.approx(peer.coef_[0], abs=1e-4)
    assert model.trips[start, end] == pytest.approx(peer.predict(terms), rel=1e-3)


@pytest.mark.parametrize(
    "spelling", [str.upper, {"Ayr": 1.0, "Bath": 2.0, "Cork": 3.0}.get, lambda n: f" {n} "]
)
def test_places_match_by_label_or_number(spelling):
    matrices = line_up(flows(range(1, 7)), survey(range(1, 7), spelling))
    assert matrices.names == ["Cork", "Bath", "Ayr"]
    assert (matrices.observed == matrices.official).all()


def test_a_square_table_reads_like_a_list_of_pairs():
    square = pd.DataFrame(
        {"o": list(AT), "Ayr": ["", "3", "5"], "Bath": [1, 99, 6], "Cork": [2, 4, None], "All": 7}
    )
    matrices = line_up(flows(range(1, 7)), official_pairs(square, "o"))
    assert (matrices.observed == matrices.official).all()


def test_slots_add_up_in_zones_and_pooled_rows_are_skipped():
    pooled = pd.DataFrame({"from_area": [1], "to_area": None, "geometry": None})
    daily = pd.concat([flows(range(1, 7)), flows([1] * 6), pooled], ignore_index=True)
    boxes = [shapely.Point(point).buffer(0.4) for point in AT.values()]
    zones = Places.read(pd.DataFrame({"c": ["01", "02", "03"], "geometry": boxes}), "ZONES", "c")
    official = survey(range(2, 8), {"Ayr": 1, "Bath": 2, "Cork": 3}.get)
    matrices = line_up(daily, official, zones=zones)
    assert (matrices.observed == matrices.official).all()
    assert matrices.km[1, 2] == pytest.approx(111.3, abs=0.1)


def test_one_flow_or_equal_counts_still_give_a_report_with_names_as_text():
    lone = flows([1, 0, 0, 0, 0, 0]).replace("Ayr", "<b>$x^$")
    official = survey([5] * 6, lambda name: name.replace("Ayr", "<b>$x^$"))
    report = comparison_report(compare_matrices(line_up(lone, official)))
    assert "&lt;b&gt;$x^$" in report
    assert "undefined" in report


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: survey(["*"] * 6), r"holds '\*'"),
        (lambda: survey([-1] * 6), "0 or more"),
        (lambda: line_up(flows([1] * 6), survey([1] * 6, "x{}".format)), "0 places in common"),
        (lambda: line_up(flows([1] * 6), survey([0] * 6)), "OFFICIAL has no trips"),
        (lambda: line_up(flows([1] * 6), survey([1] * 6), "size"), "no field 'size'"),
        (lambda: line_up(flows([1] * 6).head(0), survey([1] * 6)), "no flows"),
        (lambda: line_up(pd.DataFrame({"a": [1]}), survey([1] * 6)), "not a flow layer"),
        (lambda: official_pairs(pd.DataFrame({"o": ["a"], "n": [1]}), "o"), "not a square"),
    ],
)
def test_bad_input_is_explained(attempt, message):
    with pytest.raises(WaypostError, match=message):
        attempt()
