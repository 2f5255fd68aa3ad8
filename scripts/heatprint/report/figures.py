"""Every figure with its caption, and how figures are saved."""

from collections.abc import Callable
from pathlib import Path

from matplotlib.figure import Figure

from heatprint.report import plot_classification as task
from heatprint.report import plot_dynamics as time
from heatprint.report import plot_fingerprint as person
from heatprint.report import plot_projection as share
from heatprint.report.style import GREY, Tables, use_style
from heatprint.results.files import write_json

FIGURES: dict[str, dict[Callable[[Tables], Figure | None], str]] = {
    "classification": {
        task.accuracy: "Cross-validated accuracy. The control repeats the analysis on series that "
        "hold no class difference, and should sit at chance. A class that can be told from itself, "
        "across blocks or runs, shows what time in the run or the scan alone can achieve.",
        task.roc: (
            "ROC curves of the pooled held-out predictions, with the AUC averaged over folds."
        ),
        task.heat_maps: "Heat-kernel signature (HKS) and average temperature (AVG) of each region, "
        "averaged over each class's networks.",
        task.regions: "The most important regions: mean and standard deviation over folds.",
        task.brain: "The most important regions at their centres, on an MNI outline. Larger and "
        "darker markers matter more.",
        task.diffusion_times: (
            "Importance by diffusion time: mean and standard deviation over folds."
        ),
        task.sweep: "Accuracy against each swept setting: mean and range over the other settings. "
        "Picking the best point would overstate the accuracy.",
        task.bandwidth: "Held-out likelihood at each bandwidth. The highest was used.",
    },
    "fingerprint": {
        person.identifiability: "Correlations between test and retest connectomes, for up to the "
        "first 100 subjects. A bright diagonal means that subjects resemble themselves most.",
        person.icc: "Test-retest reliability of each edge.",
        person.reconstruction: "Idiff after PCA reconstruction, in each half of the subjects. The "
        "best rank of one half is scored on the other.",
        person.networks: "Identifiability of the Pearson edges within and between networks.",
        person.tasks: "Identifiability of Pearson connectomes across tasks.",
        person.lengths: (
            "Identifiability of Pearson connectomes from the first frames of each scan."
        ),
    },
    "projection": {
        share.histograms: (
            "Idiff over random draws of the edges. The line marks Idiff from all edges."
        ),
        share.boxplots: "Idiff at each share of the edges. The line marks Idiff from all edges.",
        share.rmse: (
            "Error of Idiff from a share of the edges: draws (markers) and closed form (lines)."
        ),
        share.identification: "Identification rate from a share of the edges: mean and standard "
        "deviation over draws.",
    },
    "dynamics": {
        time.decoding: (
            "Accuracy of logistic regression at each time from block onset. The kernel reaches "
            "both ways in time, so an effect shows before the onset as well as after the block."
        ),
        time.trajectories: "Each region's heat features round block onset, as a change from the "
        "region's mean over all classes and times.",
    },
}


def draw_figures(analysis: str, tables: Tables, folder: Path, simulated: bool) -> None:
    """Save an analysis's figures as PNG and PDF, and their captions as captions.json."""
    use_style()
    folder.mkdir(parents=True, exist_ok=True)
    captions = {}
    for draw, caption in FIGURES[analysis].items():
        if (figure := draw(tables)) is None:
            continue
        if simulated:
            figure.text(1, 0, "Simulated data", ha="right", va="top", color=GREY, fontsize=7)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")  # Lay it out once for both files.
        box = figure.get_tightbbox().padded(0.08)
        figure.savefig(folder / f"{draw.__name__}.png", dpi=150, bbox_inches=box)
        figure.savefig(
            folder / f"{draw.__name__}.pdf",
            dpi=300,
            bbox_inches=box,
            metadata={"CreationDate": None},
        )
        captions[draw.__name__] = caption
    write_json(folder / "captions.json", {"captions": captions})
