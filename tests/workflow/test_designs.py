"""Studies that are not the papers': one class a subject, long gaps, linked files."""

import sys

import numpy as np

from tests.workflow.studies import execute, series_study


def test_a_between_subject_design_gets_no_false_verdict(tmp_path):
    study = series_study(tmp_path, subjects=8)
    study.change(
        exclude=[{"subject": f"{s:02}", "task": "ab"[s % 2]} for s in range(1, 9)],
        classification={"permutations": 3},
        dynamics={"enabled": True, "step": 5, "lag_seconds": 20},
    )
    del study.settings["fingerprint"]
    study.run()
    scores = study.table("classification/scores")
    assert scores[["control_accuracy", "confounded", "permutation_p"]].isna().all(axis=None)
    findings, methods = (
        (tmp_path / f"results/{n}.txt").read_text() for n in ("findings", "methods")
    )
    assert "No control. The control and the permutation test need subjects" in findings
    assert "control" not in methods and "permuted" not in methods
    assert "at -20 to 40 s from block onset" in methods


def test_decoding_leaves_out_windows_inside_a_gap(tmp_path):
    study = series_study(tmp_path)
    series = np.load(tmp_path / "02a.npy")
    series[18:42] = np.nan
    np.save(tmp_path / "02a.npy", series)
    study.change(dynamics={"enabled": True, "step": 5, "lag_seconds": 20})
    study.run("results/dynamics/decoding.tsv", "results/qc/exclusions.tsv")
    samples = study.table("dynamics/decoding").groupby("lag_seconds")["samples"].max()
    assert samples.to_dict() == {-20: 16, 0: 15, 20: 15, 40: 16}
    (row,) = study.table("qc/exclusions").query("analysis == 'dynamics'").itertuples()
    assert (row.subject, row.reason) == ("02", "censored window: class a at 0, 20 s from onset")


def test_linked_tables_and_study_files_name_files_beside_the_link(tmp_path):
    study = series_study(tmp_path).change(subjects="subjects.txt")
    study.command()
    (tmp_path / "subjects.txt").write_text("01\n02\n03\n")
    (store := tmp_path / "annex").mkdir()
    for link in (tmp_path / "runs.tsv", tmp_path / "study.yaml"):
        link.symlink_to(link.rename(store / link.name))
    check = ["check", tmp_path / "runs.tsv", "--configfile", tmp_path / "study.yaml"]
    outcome = execute([sys.executable, "-m", "heatprint", *check], cwd=store)
    assert outcome.status == 0 and "3 subjects" in outcome.output, outcome.output


def test_a_derived_setting_plans_each_job_once(tmp_path):
    """A dry run groups jobs as a cluster does."""
    study = series_study(tmp_path, subjects=30).change(network={"bandwidth_seconds": "cv"})
    output = study.run("-n").output
    assert output.count("rule networks:") == output.count("rule subject_page:") == 30
