"""Each change reruns the work that it needs, and no more."""

import os

import numpy as np
import pytest

from tests.workflow.studies import SCORES, SMALL_EXAMPLE, Study, execute, series_study

FOR_A_SUBJECT = {"denoise", "networks", "connectomes", "subject_page"}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("example"), SMALL_EXAMPLE).own_checkout()
    study.run()
    return study


def after(study, **settings):
    return Study(study.folder, study.settings, study.checkout).change(**settings).run("-n")


def test_no_change_reruns_nothing_even_with_new_dates_on_the_code(finished):
    for path in finished.checkout.rglob("*"):
        os.utime(path)
    assert not finished.run().jobs


def test_settings_rerun_their_own_rules(finished):
    trees = after(finished, classification={"trees": 11})
    assert trees.rules == {"classify", "score_classification", "plot", "provenance", "report"}
    penalty = after(finished, network={"lambda1": 2})
    assert {rule for rule, subject in penalty.jobs if subject} == {"networks", "subject_page"}
    assert not {"identify", "score_fingerprint"} & penalty.rules
    assert "classify" not in after(finished, fingerprint={"denoise": {"drop_frames": 2}}).rules


@pytest.mark.parametrize(
    ("module", "first", "spared"),
    [
        ("analyses/sampling.py", {"project", "identify_sampled"}, {"classify", "connectomes"}),
        (
            "features/centrality.py",
            {"networks"},
            {"parcellate", "denoise", "connectomes", "identify"},
        ),
        ("report/findings.py", {"report"}, {"plot", "classify", "subject_page"}),
    ],
)
def test_a_library_edit_reruns_its_users(finished, module, first, spared):
    path = finished.checkout / "scripts/heatprint" / module
    original = path.read_text()
    path.write_text(original + "# An edit.\n")
    try:
        rules = finished.run("-n").rules
    finally:
        path.write_text(original)
    assert first <= rules and not spared & rules


def test_subjects_are_independent(tmp_path):
    study, table = series_study(tmp_path, subjects=5), tmp_path / "runs.tsv"
    rows = table.read_text().splitlines(keepends=True)
    table.write_text("".join(rows[:-2]))
    targets = ["subjects", *SCORES]
    assert study.run("results/subjects/sub-02/sub-02_report.html").jobs == {
        (r, "02") for r in FOR_A_SUBJECT
    }
    study.run(*targets)
    four = study.cohort_tables()

    table.write_text("".join(rows))
    assert study.run(*targets).subjects == {"05"}
    assert study.table("fingerprint/scores")["subjects"].item() == 5

    forced = study.run("results/subjects/sub-02/sub-02_report.html", "-R", "parcellate", "denoise")
    assert forced.jobs == {(rule, "02") for rule in FOR_A_SUBJECT}

    # A replacement counts even when it is older than the results.
    np.save(tmp_path / "05a.npy", np.load(tmp_path / "05a.npy")[::-1])
    os.utime(tmp_path / "05a.npy", (1e9, 1e9))
    changed = study.run(*targets)
    assert changed.subjects == {"05"} and "classify" in changed.rules

    table.write_text("".join([rows[0], *rows[-3:0:-1]]))
    assert not study.run(*targets, cores=1).subjects
    assert study.cohort_tables() == four

    series = tmp_path / "results/subjects/sub-03/sub-03_task-a_desc-fingerprint_timeseries.tsv"
    series.unlink()
    assert study.run("subjects").subjects == {"03"} and series.exists()


def test_a_derived_setting_reruns_subjects_only_when_its_value_changes(tmp_path):
    study = series_study(tmp_path).change(
        fingerprint={"frames": "shortest"}, classification={"classes": []}
    )
    series = np.load(tmp_path / "01a.npy")
    study.run(SCORES[1])
    np.save(tmp_path / "01a.npy", series[::-1])
    assert study.run(SCORES[1]).subjects == {"01"}
    np.save(tmp_path / "01a.npy", series[:100])
    assert len(study.run(SCORES[1]).subjects) == 4
    assert '"frames": 100' in (tmp_path / "results/fingerprint/chosen.json").read_text()
    assert not study.run(SCORES[1]).jobs


def test_as_a_module(tmp_path):
    study = series_study(tmp_path)
    command = study.command(SCORES[1])
    (tmp_path / "Snakefile").write_text(
        f'module heatprint:\n    snakefile: "{study.checkout}/workflow/Snakefile"\n'
        "    config: config\n\n"
        "use rule * from heatprint as heatprint_*\n"
    )
    command[command.index("-s") + 1] = str(tmp_path / "Snakefile")
    outcome = execute(command)
    assert "heatprint_identify" in outcome.rules and not outcome.status, outcome.output
    assert study.table("fingerprint/scores")["subjects"].item() == 4
