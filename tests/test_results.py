import json

import numpy as np
import pytest

from heatprint import InputError
from heatprint.arrays import to_edges
from heatprint.gather import Cohort
from heatprint.results.bundles import load_bundle, save_bundle
from heatprint.results.tables import read_result, write_table
from heatprint.results.tsv import write_rows


def test_text_stays_text(tmp_path):
    names = ["=1+1", "@a", "-b", "'c", "01", "NA", "a\tb"]
    write_table(tmp_path / "t.tsv", [{"region": name, "idiff": -0.5} for name in names])
    assert (tmp_path / "t.tsv").read_text().splitlines()[1] == "'=1+1\t-0.5"
    assert read_result(tmp_path / "t.tsv")["region"].tolist() == names
    assert "Description" in json.loads((tmp_path / "t.json").read_text())["idiff"]


def test_a_failed_write_leaves_nothing(tmp_path):
    def rows():
        yield [1]
        raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space"):
        write_rows(tmp_path / "t.tsv", ["a"], rows())
    assert not list(tmp_path.iterdir())


def test_format_1_opens_and_a_newer_one_is_refused(tmp_path):
    def stored(version):
        index = json.dumps({"format_version": version, "scans": [{"series": {"$array": "array0"}}]})
        np.savez(
            tmp_path / "b.npz", index=np.frombuffer(index.encode(), np.uint8), array0=np.eye(2)
        )
        return load_bundle(tmp_path / "b.npz")

    assert stored(1)["scans"][0]["series"].tolist() == [[1, 0], [0, 1]]
    with pytest.raises(InputError, match="newer format 2"):
        stored(2)


def test_a_cohort_matches_regions_by_name(tmp_path, rng):
    matrix = np.cov(rng.standard_normal((4, 9)))
    for subject, order in (("1", [0, 1, 2, 3]), ("2", [2, 0, 3, 1]), ("3", [0, 1, 2, 2])):
        own = matrix[np.ix_(order, order)][None]
        arrays = {
            "edges": to_edges(own),
            "tangent": to_edges(own, diagonal=True),
            "strength": own.sum(2),
            "hks": matrix[None, order],
        }
        save_bundle(
            tmp_path / subject,
            {"subject": subject, "regions": [{"name": "abcd"[i]} for i in order], **arrays},
        )
    for key in arrays:
        np.testing.assert_allclose(*Cohort([tmp_path / "1", tmp_path / "2"]).stack(key))
    with pytest.raises(InputError, match=r"sub-3.*missing: d"):
        Cohort([tmp_path / "1", tmp_path / "3"]).stack("edges")
