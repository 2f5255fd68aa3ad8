"""Parameters and products of the cohort rules."""

from hashlib import sha256
from typing import Any

from heatprint.results import paths
from heatprint.study.cohort import read_families
from heatprint.study.plan import Settings
from heatprint.workflow.sources import workflow_root
from heatprint.workflow.subjects import Subjects, pick

SIMULATED = [
    kind + noise for noise in ("", "_noisy") for kind in ("uniform", "gaussian", "correlated")
]
LIBRARIES = ["numpy", "scipy", "pandas", "scikit-learn", "nibabel", "nilearn", "isal", "snakemake"]
QUALITY = paths.tables("qc", "scans")
EXCLUSIONS = paths.tables("qc", "exclusions")
CLASSIFICATION = paths.tables(
    *("classification", "scores", "comparisons", "roc", "predictions", "importance"),
    *("importance_by_time", "against_itself"),
)
DESIGN = paths.tables("classification", "windows", "audit", "heat", "regions")
SWEEP = paths.tables("classification", "sweep")
TUNING = paths.tables("classification", "tuning")
FINGERPRINT = paths.tables("fingerprint", "scores", "subjects", "reconstruction", "icc")
BREAKDOWN = paths.tables("fingerprint", "networks", "tasks", "lengths")
PROJECTION = paths.tables("projection", "summary", "draws", "precision")
IDENTIFICATION = paths.tables("projection", "identification")
DYNAMICS = paths.tables("dynamics", "decoding", "trajectories")
VERTICES = paths.tables("vertices", "scores")


class Cohort:
    """What the cohort rules make for one study."""

    def __init__(self, subjects: Subjects) -> None:
        self.plan, self.settings, self.products = (
            subjects.plan,
            subjects.settings,
            subjects.products(),
        )
        self.fingerprints = ("fingerprint", "connectomes") in self.products

    @property
    def feature_sets(self) -> list[str]:
        """The sets that are classified: motion only where every run has confounds."""
        scans = self.plan.scans.get("classification", {}).values()
        known = all(run.confounds for runs in scans for run in runs)
        return [n for n in self.settings["classification"]["features"] if n != "motion" or known]

    @property
    def datasets(self) -> list[str]:
        """The datasets whose edges are sampled."""
        projection = self.settings["projection"]
        names = ["study"] * self.fingerprints + SIMULATED * projection["synthetic"]
        return names if projection["draws"] else []

    def validation(self, _: Any) -> Settings:
        """How classifiers are validated."""
        section = self.settings["classification"]
        path, subjects = section["families"], self.plan.subjects("classification")
        return pick(section, "folds", "grouped", "families", "bootstraps") | {
            "classes": [entry["name"] for entry in section["classes"]],
            "family_digest": path
            and sha256(repr(read_families(path, subjects)).encode()).hexdigest(),
            "seed": self.settings["seed"],
        }

    def tables(self) -> dict[str, list[str]]:
        """The tables of each analysis that runs."""
        classifies, network = (
            ("classification", "features") in self.products,
            self.settings["network"],
        )
        made = [
            (QUALITY | EXCLUSIONS, True),
            (CLASSIFICATION | DESIGN, classifies),
            (SWEEP, ("sweep", "features") in self.products),
            (TUNING, classifies and {"cv", "aic"} & set(network.values())),
            (FINGERPRINT | BREAKDOWN, self.fingerprints),
            (PROJECTION, self.datasets),
            (
                IDENTIFICATION,
                "study" in self.datasets and self.settings["projection"]["identification_draws"],
            ),
            (DYNAMICS, ("dynamics", "features") in self.products),
            (VERTICES, ("vertices", "edges") in self.products),
        ]
        found: dict[str, list[str]] = {}
        for path in (path for tables, wanted in made if wanted for path in tables.values()):
            found.setdefault(path.split("/")[1], []).append(path)
        return found

    def all_tables(self) -> list[str]:
        """Every table of the study."""
        return [path for tables in self.tables().values() for path in tables]

    def figure_folders(self) -> list[str]:
        """The folder of figures of each analysis that has any."""
        drawn = [name for name in self.tables() if name not in ("qc", "vertices")]
        return [paths.FIGURES.format(analysis=name) for name in drawn]


def templates(*names: str) -> dict[str, str]:
    """Page templates as text. As parameters they rerun a rule on a new content, not a new date."""
    folder = workflow_root() / "workflow/report"
    return {name: (folder / name).read_text(encoding="utf-8") for name in (*names, "base.html")}
