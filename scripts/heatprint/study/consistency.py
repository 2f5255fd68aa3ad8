"""Settings that are valid one by one, but not together."""

from collections.abc import Iterator

from heatprint.errors import InputError
from heatprint.study.plan import Settings
from heatprint.study.settings import ANALYSES

Faults = Iterator[tuple[str, str, str]]


def contradictions(settings: Settings) -> list[InputError]:
    """An error for each set of settings that cannot go together."""
    parts = (_analyses, _classes, _signals)
    return [InputError(*fault) for part in parts for fault in part(settings)]


def _analyses(settings: Settings) -> Faults:
    fingerprint, classes = settings["fingerprint"], settings["classification"]["classes"]
    scans = bool(fingerprint["test"]) + bool(fingerprint["retest"])
    if not (classes or scans or settings["projection"]["synthetic"]):
        yield "the settings", "they name no analysis", "Name classes, or test and retest scans."
    if scans == 1:
        yield "fingerprint", "it has only one of test and retest", "Name both."
    if scans and not (fingerprint["connectomes"] or settings["vertices"]["enabled"]):
        yield "fingerprint", "it has nothing to compute", "List connectomes, or enable vertices."
    if fingerprint["frames"] == "shortest" and not fingerprint["connectomes"]:
        cause = "`shortest` is found from parcel series, and this study has none"
        yield "fingerprint.frames", cause, "Give a number of frames, or list a connectome."
    if len({task["name"] for task in fingerprint["tasks"]}) < len(fingerprint["tasks"]):
        yield "fingerprint.tasks", "two tasks share a name", "Rename one."
    if settings["vertices"]["enabled"] and not scans:
        yield "vertices", "it needs a pair of scans", "Name fingerprint.test and retest."
    if settings["dynamics"]["enabled"] and not classes:
        yield "dynamics", "it follows the classes", "Name classification.classes."
    if (
        "motion"
        in settings["dynamics"]["features"] + settings["classification"]["sweep"]["features"]
    ):
        yield "features", "motion is no network, so it is not swept or followed", "Remove it there."


def _classes(settings: Settings) -> Faults:
    section = settings["classification"]
    classes, per_block = section["classes"], section["windows"] == "blocks"
    if len(classes) == 1:
        yield "classification.classes", "there is only one class", "Add another."
    if len({entry["name"] for entry in classes}) < len(classes):
        yield "classification.classes", "two classes share a name", "Rename one."
    if section["families"] and not section["grouped"]:
        yield "classification.families", "families need grouped folds", "Set grouped: true."
    for entry in classes:
        name, peak = f"class {entry['name']}", entry.get("peak", section["peak"])
        timed = per_block or peak == "representative" or settings["dynamics"]["enabled"]
        if timed and not entry.get("events"):
            yield name, "blocks, dynamics and a representative peak need events", "Name them."
        if per_block and peak != "events":
            yield name, "each block has its own peak", "Leave peak at `events`."


def _signals(settings: Settings) -> Faults:
    network = settings["network"]
    lambda1, sparse = network["lambda1"], network["penalty"] == "l1"
    if "aic" in (lambda1, network["lambda2"]) and not sparse:
        yield "network", "AIC chooses only l1 penalties", "Set penalty: l1, or give numbers."
    if sparse and network["scale"] == "window" and lambda1 != "aic" and lambda1 >= 1:
        yield "network.lambda1", "an l1 penalty of 1 or more removes every edge", "Try 0.1, or aic."
    for denoise in (settings[name]["denoise"] for name in ANALYSES):
        if (denoise["high_pass_hz"] or 0) >= (denoise["low_pass_hz"] or float("inf")):
            yield "denoise", "the pass band is empty", "high_pass_hz is its lower edge."
