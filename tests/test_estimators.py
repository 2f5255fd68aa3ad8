import numpy as np
import pytest
from nilearn.maskers import NiftiLabelsMasker
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import heatprint
from heatprint import Centralities, EdgeSampler, HeatFeatures, SingleNetworks
from tests.images import nifti


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("features", [HeatFeatures("avg"), Centralities("pagerank")])
def test_grid_search_on_a_maskers_output(tmp_path, rng, features):
    masker = NiftiLabelsMasker(nifti(tmp_path / "l.nii", np.arange(9, dtype="i2").reshape(3, 3, 1)))
    images, labels = [], np.arange(20) % 2
    for label in labels:
        values = rng.standard_normal((3, 3, 1, 60 + label))
        values[1 + label] += rng.standard_normal(60 + label)
        images.append(values)
    series = masker.fit_transform(nifti(tmp_path / "b.nii", np.concatenate(images, axis=3)))
    series = np.split(series, np.cumsum(60 + labels)[:-1])
    pipeline = make_pipeline(SingleNetworks(30), features, StandardScaler(), LogisticRegression())
    search = GridSearchCV(pipeline, {"singlenetworks__bandwidth": [1, 15]}, cv=2).fit(
        series, labels
    )
    assert search.best_params_ == {"singlenetworks__bandwidth": 15} and search.best_score_ > 0.85


def test_the_sampler_keeps_the_first_draws_edges(rng):
    test, retest = rng.standard_normal((2, 5, 900))
    sampler = EdgeSampler(0.3, seed=4).fit(test)
    found = heatprint.identifiability(sampler.transform(test), sampler.transform(retest))
    assert found.idiff == pytest.approx(
        heatprint.sampled_idiff(test, retest, [0.3], draws=1, seed=4).item(), abs=1e-6
    )


def test_every_public_name_loads_and_is_described():
    assert all(getattr(heatprint, name).__doc__ for name in heatprint.__all__)
