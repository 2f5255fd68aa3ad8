"""The optional analyses, and the report in a browser."""

import json
import shutil
import zipfile

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from benchmarks import plain
from heatprint.arrays import to_edges
from tests.images import nifti
from tests.workflow.studies import SERIES_STUDY, Study, series_study

EVIL = "<script>alert(1)</script>$x_$"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    study = series_study(tmp_path_factory.mktemp("report"), subjects=8)
    names = [EVIL, "=SUM(A1)", *(f"r{n}" for n in range(10))]
    rows = [
        f"{name}\t{'ab'[n % 2]}\t{7 * n - 40}\t{n * n - 70}\t{4 * n}"
        for n, name in enumerate(names)
    ]
    (study.folder / "regions.tsv").write_text("\n".join(["name\tnetwork\tx\ty\tz", *rows]))
    (study.folder / "families.csv").write_text(
        "subject,family\n" + "".join(f"{s:02},secret{s // 2}\n" for s in range(1, 9))
    )
    atlas = {"regions": "regions.tsv"}
    classes = [
        {"name": name, "select": {"task": task}, "events": ["go"]}
        for name, task in ((EVIL, "a"), ("b", "b"))
    ]
    study.change(
        network={"bandwidth_seconds": "cv"},
        classification={
            "classes": classes,
            "atlas": atlas,
            "families": "families.csv",
            "windows": "blocks",
            "permutations": 3,
            "sweep": {"lambda1": [0.1, 1], "bandwidth_seconds": [8, 16]},
        },
        fingerprint={
            "atlas": atlas,
            "connectomes": ["pearson", "tangent", "hks"],
            "frames": 100,
            "lengths": [30, 100],
            "tasks": [{"name": task, "test": {"task": task}} for task in "ab"],
        },
        dynamics={"enabled": True, "step": 2, "lag_seconds": 20},
        exclude=[{"subject": "08", "task": "b"}],
    )
    study.run()
    return study


def test_the_output_tree(study):
    results = study.folder / "results"
    found = {
        folder.name: " ".join(
            sorted(p.stem for p in folder.rglob("*") if p.suffix in (".tsv", ".pdf"))
        )
        for folder in results.iterdir()
        if folder.is_dir() and folder.name != "subjects"
    }
    assert found == {
        "qc": "exclusions scans",
        "classification": (
            "accuracy against_itself audit bandwidth brain comparisons diffusion_times heat "
            "heat_maps importance importance_by_time predictions regions regions roc roc scores "
            "sweep sweep tuning windows"
        ),
        "fingerprint": (
            "icc icc identifiability lengths lengths networks networks reconstruction "
            "reconstruction scores subjects tasks tasks"
        ),
        "projection": (
            "boxplots draws histograms identification identification precision rmse summary"
        ),
        "dynamics": "decoding decoding trajectories trajectories",
    }
    assert all(path.with_suffix(".json").exists() for path in results.rglob("*.tsv"))
    record = json.loads((results / "provenance.json").read_text())
    assert record["format_version"] == 1 and record["versions"]["numpy"]
    assert (
        f"bandwidth of {record['chosen']['network']['bandwidth_seconds']:g} s"
        in (results / "methods.txt").read_text()
    )


def test_families_stay_out_of_results_and_logs(study):
    files = [
        p
        for name in ("results", "logs", ".snakemake")
        for p in (study.folder / name).rglob("*")
        if p.is_file()
    ]
    assert len(files) > 100 and not [path for path in files if b"secret" in path.read_bytes()]
    assert "fold" not in " ".join(study.table("classification/predictions"))


def test_snakemakes_own_report(study):
    study.run("--report", study.folder / "report.zip")
    assert any(
        name.endswith("roc.png") for name in zipfile.ZipFile(study.folder / "report.zip").namelist()
    )


@pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on PATH")
def test_in_a_browser(study):
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=quiet
        ).new_page()
        trouble, requests = [], []
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda message: trouble.append(message))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((study.folder / "results/report.html").as_uri())
        assert EVIL in page.inner_text(
            "#findings"
        ) and "listed under exclude: 08" in page.inner_text("#findings")
        assert page.evaluate(
            "document.images.length > 15 && [...document.images].every(i => i.width)"
        )
        for descending in (False, True):
            page.click("#quality th:has-text('own Idiff')")
            *values, empty = page.locator("#quality td:nth-child(7)").all_inner_texts()
            assert values == sorted(values, key=float, reverse=descending) and not empty
        page.click("#quality a:text('03')")
        assert page.inner_text("h1") == "sub-03" and EVIL in page.inner_text("body")
    assert not trouble and [url.rpartition("/")[2] for url in requests] == [
        "report.html",
        "sub-03_report.html",
    ]


def test_sparse_networks_with_penalties_by_aic(tmp_path):
    study = series_study(tmp_path, subjects=10, regions=5).change(
        network={"penalty": "l1", "lambda1": "aic", "lambda2": 0.5}
    )
    study.run("results/classification/scores.tsv")
    best = study.table("classification/tuning").sort_values("aic")["lambda1"].iloc[0]
    assert (
        json.loads((tmp_path / "results/classification/chosen.json").read_text())["network"][
            "lambda1"
        ]
        == best
    )
    assert study.table("classification/scores")["accuracy"].max() > 0.8


def test_vertices_of_a_masked_volume_without_any_parcels(tmp_path, rng):
    mask, rows = np.zeros((5, 4, 3), "i2"), ["subject\ttask\tbold"]
    mask[1:] = 1
    scans = rng.standard_normal((3, 1, 5, 4, 3, 4)) @ rng.standard_normal((3, 2, 1, 1, 4, 50))
    scans += rng.standard_normal(scans.shape)
    scans[1, 0, 2, 2, 2] = 0
    for subject, side in np.ndindex(3, 2):
        path = nifti(tmp_path / f"{subject}{side}.nii.gz", scans[subject, side])
        rows.append(f"{subject}\t{'ab'[side]}\t{path}")
    (tmp_path / "runs.tsv").write_text("\n".join(rows))
    study = Study(tmp_path, SERIES_STUDY).change(
        denoise={"strategy": "none"},
        classification={"classes": []},
        fingerprint={"connectomes": []},
        vertices={"enabled": True, "edges": 5000, "mask": nifti(tmp_path / "m.nii", mask)},
    )
    study.run()
    mask[2, 2, 2] = 0
    edges = [[to_edges(np.corrcoef(scan[mask > 0])) for scan in scans[:, side]] for side in (0, 1)]
    (found,) = study.table("vertices/scores").itertuples()
    assert (found.vertices, found.vertices_left_out, found.standard_error) == (47, 1, 0)
    assert found.idiff == pytest.approx(plain.idiff(*edges), abs=1e-5)
    assert "Without parcels" in (tmp_path / "results/findings.txt").read_text()
