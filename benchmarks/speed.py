"""Times Waypost beside its peers, and every algorithm at three sizes, on synthetic Madrid.

    ./run python benchmarks/speed.py [peers] [clustering] [topics] [sizes[=N,N...]] [shapes]

With no argument it runs every part. Times are by the clock, so leave the machine alone.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from shapes import SHAPES

from waypost.algorithms.provider import MODELS_FOLDER
from waypost.core.areas.gustafson_kessel import Clusters, Metric, fit_clusters, point_features
from waypost.core.sample.generator import make_sample

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "tests"))

from cases import POSTS, all_cases  # noqa: E402
from support.chains import Chain  # noqa: E402
from support.running import algorithm, start_qgis, with_outputs  # noqa: E402

USUAL = 280_000
SIZES = "10000,280000,2800000"


@dataclass(frozen=True)
class Timing:
    seconds: float
    method_seconds: float
    """In `core`, with its imports: the run less QGIS's start, and reading and writing layers."""
    gib: float
    cancel_seconds: float
    """The longest time in which the run did not look whether it was cancelled."""
    still_seconds: float
    """The longest time in which its progress bar did not move."""
    results: dict
    refusal: str

    def __str__(self):
        outcome = f" (refused: {self.refusal[:70]})" if self.refusal else ""
        return f"{self.seconds:.1f} / {self.method_seconds:.1f} / {self.gib:.1f}{outcome}"


def timed(target, parameters):
    """One run through `qgis_process`, with its peak memory."""
    command = [sys.executable, "-c", _LAUNCH, "qgis_process", "--json", "run", target, "-"]
    given, began = json.dumps({"inputs": parameters}), time.perf_counter()
    done = subprocess.run(command, input=given, capture_output=True, text=True)
    seconds = time.perf_counter() - began
    *answer, peak_kib = done.stdout.splitlines()
    report = json.loads("".join(answer) or "{}")
    method, cancel, still = (
        [float(number) for number in re.findall(rf"{words} ([\d.]+)", str(report.get("log")))]
        or [0]
        for words in ("method", "for Cancel", "bar to move")
    )
    refusal = "" if report else done.stderr.strip().splitlines()[-1].removeprefix("ERROR:\t")
    return Timing(
        seconds,
        sum(method),
        int(peak_kib) / 2**20,
        max(cancel),
        max(still),
        report.get("results", {}),
        refusal,
    )


# A child's peak memory starts from its parent's, so a small process stands between the two.
_LAUNCH = """import resource, subprocess, sys
subprocess.run(sys.argv[1:])
print("\\n", resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


class TimedChain(Chain):
    """The tests' cases, through `qgis_process`, with the outputs that the dialog would write."""

    def __init__(self, posts, folder):
        super().__init__(posts, folder)
        self.timings = {}

    def result(self, name):
        if name not in self.timings:
            outputs = algorithm(name).destinationParameterDefinitions()
            skipped = {output.name() for output in outputs if not output.createByDefault()}
            given = with_outputs(name, self.folder, self.inputs(name))
            wanted = {key: value for key, value in given.items() if key not in skipped}
            self.timings[name] = timed(f"waypost:{name}", wanted)
        return self.timings[name].results


def best_of(runs, target, parameters):
    timings = [timed(target, parameters) for _ in range(runs)]
    if timings[0].refusal:
        raise SystemExit(timings[0].refusal)
    return min(timing.seconds for timing in timings)


def peers(folder):
    chain = Chain(make_sample(USUAL).posts, folder)
    layer, file = chain.value(POSTS), chain.inputs("analyse")["FILE"]
    out = str(folder / "out.gpkg")
    copy = best_of(3, "native:savefeatures", {"INPUT": layer, "OUTPUT": out})
    print(f"native:savefeatures: {copy:.1f} s")
    runs = [
        ("prepareposts", {}),
        ("filterprofiles", {}),
        ("removegenerallocations", {}),
        ("mergeposts", {}),
        ("removefaketransitions", {}),
        ("classifytags", {}),
        ("clusters", {"CLUSTERS": 20, "AREAS": str(folder / "areas.gpkg")}),
        ("analyse", {"EVALUATE": False}),
        ("analyse", {"EVALUATE": True}),
    ]
    for name, extra in runs:
        took = best_of(2, f"waypost:{name}", {"INPUT": layer, "OUTPUT": out, **extra})
        print(f"{name} {extra}: {took:.1f} s, {took / copy:.2f} times the copy")
    whole = best_of(2, "waypost:analyse", {"FILE": file, "OUTPUT": out, "EVALUATE": False})
    kept = ("topics", "areas", "flows", "weights", "posts", "predictions")
    outputs = {name: str(folder / f"model_{name}.gpkg") for name in kept}
    model = best_of(2, str(MODELS_FOLDER / "daily.model3"), {"FILE": file, **outputs})
    print(
        f"the model: {model:.1f} s, {model / whole:.2f} times analyse on that file ({whole:.1f} s)"
    )


def clustering(folder):
    environment = Path(os.environ.get("WAYPOST_PEERS", HERE.parent / ".env-peers"))
    if not environment.exists():
        manager = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))))
        create = [manager, "env", "create", "--yes", "--prefix", environment]
        subprocess.run([*create, "--file", HERE / "peers.yml"], check=True)
    rng, count, iterations = np.random.default_rng(0), 20, 50
    points = rng.normal(0, 10, (count, 2))[rng.integers(count, size=50_000)]
    points += rng.normal(0, 1, points.shape)
    np.save(folder / "points.npy", points)
    command = [environment / "bin" / "python", "-I", HERE / "clustering_peers.py"]
    theirs = json.loads(subprocess.check_output([*command, folder / "points.npy", str(count)]))
    features = point_features(points)
    start = Clusters.from_moments(rng.random((count, len(points))) ** 9 @ features.T, Metric())
    began = time.perf_counter()
    fit_clusters(start, features, np.ones(len(points)), tolerance=-1, max_iterations=iterations)
    ours = (time.perf_counter() - began) / iterations
    for name, seconds in theirs.items():
        print(
            f"{name}: {1000 * seconds:.0f} ms against {1000 * ours:.1f}, {seconds / ours:.0f} times"
        )


def topics(folder):
    subprocess.run([sys.executable, HERE / "topics.py", "peers"], check=True)


def table(folder, columns):
    """A row for each algorithm, and a column for each named way of making posts."""
    print("Seconds through qgis_process / seconds in core / peak GiB")
    timings = {}
    for title, make in columns.items():
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            chain = TimedChain(make(), scratch)
            for name in all_cases():
                try:
                    chain.result(name)
                except KeyError:
                    continue  # A step that it needs refused these posts.
                print(f"  {title}, {name}: {chain.timings[name]}", file=sys.stderr, flush=True)
        timings[title] = chain.timings
    print("| Algorithm |", " | ".join(columns), "|\n|---|" + "---|" * len(columns))
    for name in sorted(all_cases()):
        print(f"| `{name}` |", " | ".join(str(t.get(name, "-")) for t in timings.values()), "|")
    for title, column in timings.items():
        for wait in ("cancel_seconds", "still_seconds"):
            worst = sorted(((getattr(t, wait), name) for name, t in column.items()), reverse=True)
            print(f"{title}, most {wait}:", ", ".join(f"{n} {s:.1f}" for s, n in worst[:5]))


def sizes(folder, listed=SIZES):
    counts = map(int, listed.split(","))
    table(folder, {f"{n:,} posts": lambda n=n: make_sample(n).posts for n in counts})


def shapes(folder):
    table(folder, SHAPES)


if __name__ == "__main__":
    start_qgis()
    subprocess.run(["qgis_process", "plugins", "enable", "waypost"], capture_output=True)
    parts = {part.__name__: part for part in (peers, clustering, topics, sizes, shapes)}
    for argument in sys.argv[1:] or parts:
        part, *options = argument.split("=")
        with tempfile.TemporaryDirectory() as scratch:
            parts[part](Path(scratch), *options)
