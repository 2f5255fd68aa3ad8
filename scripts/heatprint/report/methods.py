"""A methods paragraph, written from the settings that were used."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from heatprint.features.heat import spaced_times
from heatprint.report.content import Content, series
from heatprint.report.references import REFERENCES
from heatprint.study.strategies import SCRUB_FD_MM

Section = dict[str, Any]

_STRATEGIES = {
    "none": [],
    "detrend": ["a linear trend"],
    "motion": ["a linear trend", "six motion parameters"],
    "motion-wm-csf": ["a linear trend", "six motion parameters", "white-matter and CSF signals"],
}
_SCALES = {
    "window": "scaled to unit variance within each window",
    "run": "scaled to unit variance over the run",
    "none": "left unscaled",
}


def methods(content: Content) -> tuple[str, list[str]]:
    """The paragraph, and the references that it cites."""
    data = "Simulated data" if content.simulated else "Data"
    sentences = [f"{data} were analysed with heatprint {content.versions['heatprint']}."]
    if "classification" in content.analyses:
        sentences += _signals(content, "classification", "classification")
        sentences += [*_networks(content), *_classifiers(content), *_checks(content)]
    if "fingerprint" in content.analyses:
        sentences += [*_signals(content, "fingerprint", "fingerprinting"), *_fingerprints(content)]
    paragraph = " ".join([*sentences, *_sampling(content), *_vertices(content)])
    return paragraph, sorted(entry for key, entry in REFERENCES.items() if key in paragraph)


def _those(phrases: dict[str, Any]) -> list[str]:
    """The phrases whose condition holds."""
    return [phrase for phrase, applies in phrases.items() if applies]


def _signals(content: Content, analysis: str, purpose: str) -> Iterator[str]:
    atlas, limits = content.settings[analysis]["atlas"], content.settings["quality"]
    scans = [row for row in content.rows("qc/scans") if row["analysis"] == analysis]
    source = Path(atlas["regions"] or atlas["labels"] or "the input").name
    without = f", without {series(atlas['drop'])}" if atlas["drop"] else ""
    yield f"For {purpose}, series were taken from the regions of {source}{without}."
    before = sum(row["denoised"] for row in scans)
    if before:
        yield f"The denoising strategy skipped {before} scans that had been denoised already."
    regressed = any("task:" in row["regressors"] for row in scans)
    denoise = content.settings[analysis]["denoise"] | {"task_regression": regressed}
    yield from _denoising(denoise | {"strategy": "none"} if before == len(scans) else denoise)
    most_fd = any(row["mean_fd"] is not None for row in scans) and limits["max_mean_fd_mm"]
    rules = {
        f"a region's coverage was under {limits['min_coverage']:.0%}": True,
        f"over {limits['max_censored']:.0%} of frames were censored": True,
        f"under {limits['min_degrees_of_freedom']} degrees of freedom were left": True,
        f"mean framewise displacement was over {most_fd} mm": most_fd,
    }
    failed = f"{sum(not row['used'] for row in scans)} of {len(scans)} scans"
    yield f"A scan was excluded if {', or '.join(_those(rules))} ({failed})."


def _denoising(denoise: Section) -> Iterator[str]:
    strategy, high, low = denoise["strategy"], denoise["high_pass_hz"], denoise["low_pass_hz"]
    preset = ["a linear trend", f"the confounds of nilearn's {strategy} preset"]
    removed = _STRATEGIES.get(strategy, preset) + denoise["columns"]
    removed += _those(
        {
            "the global signal": denoise["global_signal"],
            "the modelled response to any events": denoise["task_regression"],
            f"frequencies below {high} Hz": high,
            f"frequencies above {low} Hz": low,
        }
    )
    yield f"One projection removed {series(removed)}." if removed else "Nothing was regressed."
    most_fd = denoise["censor_fd_mm"] or (strategy == "scrubbing" and SCRUB_FD_MM)
    censored = {
        f"frames with framewise displacement over {most_fd} mm": most_fd,
        f"the first {denoise['drop_frames']} frames": denoise["drop_frames"],
    }
    if any(censored.values()):
        yield f"Censoring removed {series(_those(censored))}."


def _peak(content: Content, entry: Section) -> str:
    section = content.settings["classification"]
    peak = entry.get("peak", section["peak"])
    if peak == "representative":
        seconds = content.chosen["peaks"][entry["name"]]
        return f"a representative subject's peak response ({seconds:.4g} s)"
    if peak != "events":
        return f"{peak:g} s into the run"
    if not entry.get("events"):
        return "the middle of the run"
    return "the peak of the modelled response" + " to each block" * (section["windows"] == "blocks")


def _by_class(values: dict[str, str]) -> str:
    if len(distinct := set(values.values())) == 1:
        return distinct.pop()
    return series([f"{value} for {name}" for name, value in values.items()])


def _networks(content: Content) -> Iterator[str]:
    section, network = content.settings["classification"], content.network
    classes, given = {c["name"]: c for c in section["classes"]}, content.settings["network"]
    peaks = _by_class({name: _peak(content, entry) for name, entry in classes.items()})
    widths = {name: f"{(network | c)['bandwidth_seconds']:g} s" for name, c in classes.items()}
    yield (
        f"Precision matrices were estimated with {network['penalty']}-penalised SINGLE (Monti et "
        f"al. 2014) at {peaks}, with a Gaussian bandwidth of {_by_class(widths)}, lambda1 = "
        f"{network['lambda1']:g} and lambda2 = {network['lambda2']:g}, on series "
        f"{_SCALES[network['scale']]}."
    )
    if given["bandwidth_seconds"] == "cv":
        yield "The bandwidth was chosen by cross-validation."
    if tuned := [key for key, value in given.items() if value == "aic"]:
        yield f"AIC chose {series(tuned)}."
    weights = "partial correlations" if network["weights"] == "partial" else "precision entries"
    yield f"Graphs were weighted by absolute {weights}{' with self-loops' * network['self_loops']}."
    times = "300" if section["times"] == "all" else len(spaced_times(section["times"]))
    spacing = "evenly spaced" if section["times"] == "all" else "log-spaced"
    divided = f", dividing each kernel by its {network['normalise']}"
    yield (
        f"Heat-kernel features (Chung et al. 2016) were taken at {times} {spacing} diffusion "
        f"times from 0.05 to 15{divided * (network['normalise'] != 'none')}."
    )


def _classifiers(content: Content) -> Iterator[str]:
    section, scores = content.settings["classification"], content.rows("classification/scores")
    models = {
        "forest": f"a random forest of {section['trees']} trees (Breiman 2001)",
        "logistic": "l2 logistic regression (C = 1)",
    }
    uses = [
        f"by {model} from {series(names)}"
        for kind, model in models.items()
        if (names := [row["features"] for row in scores if row["classifier"] == kind])
    ]
    unit = "family" if section["families"] else "subject"
    grouping = f"grouped by {unit}" if section["grouped"] else "without grouping"
    yield (
        f"Classes were predicted {', and '.join(uses)}, in scikit-learn "
        f"{content.versions['scikit-learn']} (Pedregosa et al. 2011). Cross-validation was "
        f"stratified, {section['folds']}-fold and {grouping}, with features standardised inside "
        f"each training fold. Intervals come from {section['bootstraps']} resamples by {unit}."
    )


def _checks(content: Content) -> Iterator[str]:
    section, first = content.settings["classification"], content.rows("classification/scores")[0]
    if first["control_accuracy"] is not None:
        draws = section["control"]["surrogates"]
        trees = min(section["trees"], section["control"]["trees"])
        yield (
            f"As a control, the analysis was repeated with {trees} trees on {draws} sets of "
            "phase-randomised series, and tested against chance (one-sided, 0.01, Holm-corrected)."
        )
    if first["permutation_p"] is not None:
        yield f"Labels were permuted within subjects {section['permutations']} times."
    if lags := [row["lag_seconds"] for row in content.rows("dynamics/decoding")]:
        yield (
            "Logistic regression was also cross-validated every "
            f"{content.settings['dynamics']['lag_seconds']:g} s, at {min(lags):g} to "
            f"{max(lags):g} s from block onset."
        )


def _length(content: Content) -> Iterator[str]:
    if (frames := content.chosen.get("frames", content.settings["fingerprint"]["frames"])) != "all":
        yield f"Scans were cut to their first {frames} uncensored frames."


def _fingerprints(content: Content) -> Iterator[str]:
    section = content.settings["fingerprint"]
    yield from _length(content)
    shrunk = ", all but Pearson's from Ledoit-Wolf covariances"
    yield (
        "Differential identifiability (Amico and Goñi 2018) and the identification rate, averaged "
        f"over both directions and tested with {section['permutations']} permutations, were "
        f"computed for {series(section['connectomes'])} connectomes"
        f"{shrunk * (section['connectomes'] != ['pearson'])}."
    )


def _sampling(content: Content) -> Iterator[str]:
    if summary := content.rows("projection/summary"):
        shares = series([f"{p:g}" for p in sorted({row["p"] for row in summary})])
        yield (
            f"Identifiability was recomputed in {content.settings['projection']['draws']} draws "
            f"that kept each edge with a probability of {shares} (Duong-Tran et al. 2024)."
        )


def _vertices(content: Content) -> Iterator[str]:
    for row in content.rows("vertices/scores"):
        yield (
            f"Vertex-level identifiability was estimated from {row['edges']:,} randomly drawn "
            f"edges between {row['vertices']:,} vertices."
        )
        if "fingerprint" not in content.analyses:
            yield "Unless a scan had been denoised already, it was treated as follows."
            yield from _denoising(content.settings["fingerprint"]["denoise"])
            yield from _length(content)
