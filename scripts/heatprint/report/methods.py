"""A methods paragraph, written from the settings that were used."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from heatprint.report.content import Content, series

REFERENCES = {
    "Chung et al. 2016": "Chung AW, Pesce E, Monti RP, Montana G (2016). Classifying HCP task-fMRI "
    "networks using heat kernels. Pattern Recognition in Neuroimaging.",
    "Monti et al. 2014": "Monti RP, Hellyer P, Sharp D, Leech R, Anagnostopoulos C, Montana G (2014). "
    "Estimating time-varying brain connectivity networks from functional MRI time series. "
    "NeuroImage 103, 427-443.",
    "Breiman 2001": "Breiman L (2001). Random forests. Machine Learning 45, 5-32.",
    "Pedregosa et al. 2011": "Pedregosa F et al. (2011). Scikit-learn: machine learning in Python. "
    "Journal of Machine Learning Research 12, 2825-2830.",
    "Amico and Goñi 2018": "Amico E, Goñi J (2018). The quest for identifiability in human "
    "functional connectomes. Scientific Reports 8, 8254.",
    "Duong-Tran et al. 2024": "Duong-Tran D et al. (2024). Preserving human large-scale brain "
    "connectivity fingerprint identifiability with random projections. IEEE International "
    "Symposium on Biomedical Imaging.",
}
_STRATEGIES = {
    "detrend": "a linear trend",
    "motion": "a linear trend and six motion parameters",
    "motion-wm-csf": "a linear trend, six motion parameters, and white-matter and CSF signals",
}


def methods(content: Content) -> tuple[str, list[str]]:
    """The paragraph, and the references that it cites."""
    sentences = [
        f"{'Simulated data' if content.simulated else 'Data'} were analysed with heatprint {content.versions['heatprint']}."
    ]
    for name, part in (("classification", _classification), ("fingerprint", _fingerprint)):
        if f"{name}/scores" in content.paths:
            sentences += [*_signals(content, name), *part(content)]
    sentences += [*_sampling(content)]
    paragraph = " ".join(sentences)
    return paragraph, sorted(entry for key, entry in REFERENCES.items() if key in paragraph)


def _signals(content: Content, analysis: str) -> Iterator[str]:
    section, limits = content.settings[analysis], content.settings["quality"]
    denoise, atlas = section["denoise"], section["atlas"]
    scans = [row for row in content.rows("qc/scans") if row["analysis"] == analysis]
    source = atlas["regions"] or atlas["labels"]
    without = f", without {series(atlas['drop'])}" if atlas["drop"] else ""
    regions = f"the regions of {Path(source).name}" if source else "the regions of the input"
    yield f"For {'classification' if analysis == 'classification' else 'fingerprinting'}, series were taken from {regions}{without}."
    before = sum(row["denoised"] for row in scans)
    strategy = "none" if before == len(scans) else denoise["strategy"]
    removed = [
        _STRATEGIES.get(
            strategy, f"a linear trend and the confounds of nilearn's {strategy} preset"
        )
    ] * (strategy != "none")
    removed += denoise["columns"] + ["the global signal"] * denoise["global_signal"]
    removed += ["the modelled task response"] * denoise["task_regression"]
    removed += [
        f"frequencies {word} {denoise[key]:g} Hz"
        for key, word in (("high_pass_hz", "below"), ("low_pass_hz", "above"))
        if denoise[key]
    ]
    if before:
        yield f"The denoising strategy was not applied to the {before} scans that had been denoised already."
    yield f"One projection removed {series(removed)}." if removed else "Nothing was regressed."
    threshold = denoise["censor_fd_mm"] or (strategy == "scrubbing" and 0.5)
    censored = [f"frames with framewise displacement over {threshold:g} mm"] * bool(threshold)
    censored += [f"the first {denoise['drop_frames']} frames"] * bool(denoise["drop_frames"])
    if censored:
        yield f"Censoring removed {series(censored)}."
    rules = [
        f"a region's coverage was under {limits['min_coverage']:.0%}",
        f"over {limits['max_censored']:.0%} of frames were censored",
    ]
    if limits["max_mean_fd_mm"] and any(row["mean_fd"] is not None for row in scans):
        rules.append(f"mean framewise displacement was over {limits['max_mean_fd_mm']:g} mm")
    failed = sum(not row["used"] for row in scans)
    yield f"A scan was excluded if {', or '.join(rules)} ({failed} of {len(scans)} scans)."


def _peak(section: dict[str, Any], entry: dict[str, Any], content: Content) -> str:
    peak = entry.get("peak", section["peak"])
    if peak == "representative":
        return f"a representative subject's peak response ({content.chosen['peaks'][entry['name']]:.4g} s)"
    if peak != "events":
        return f"{peak:g} s into the run"
    if not entry.get("events"):
        return "the middle of the run"
    return "the peak of the modelled response" + " to each block" * (section["windows"] == "blocks")


def _per_class(values: dict[str, str]) -> str:
    distinct = set(values.values())
    return (
        distinct.pop()
        if len(distinct) == 1
        else series([f"{v} for {k}" for k, v in values.items()])
    )


def _classification(content: Content) -> Iterator[str]:
    section, network = content.settings["classification"], content.network
    given, classes = content.settings["network"], section["classes"]
    widths = {
        c["name"]: f"{c.get('bandwidth_seconds', network['bandwidth_seconds']):g} s"
        for c in classes
    }
    scale = {"window": "within each window", "run": "over the run"}.get(network["scale"])
    yield (
        f"Precision matrices were estimated with {network['penalty']}-penalised SINGLE (Monti et al. 2014) "
        f"at {_per_class({c['name']: _peak(section, c, content) for c in classes})}, with a Gaussian bandwidth of "
        f"{_per_class(widths)}{' chosen by cross-validation' * (given['bandwidth_seconds'] == 'cv')}, lambda1 = {network['lambda1']:g} and "
        f"lambda2 = {network['lambda2']:g}{' (chosen by AIC)' * ('aic' in given.values())}, on series "
        f"{'scaled to unit variance ' + scale if scale else 'left unscaled'}."
    )
    weights = "partial correlations" if network["weights"] == "partial" else "precision entries"
    times = "300" if section["times"] == "all" else f"up to {section['times']} log-spaced"
    normalised = f", dividing each kernel by its {network['normalise']}" * (
        network["normalise"] != "none"
    )
    yield (
        f"Graphs were weighted by absolute {weights}{' with self-loops' * network['self_loops']}. Heat-kernel "
        f"features (Chung et al. 2016) were taken at {times} diffusion times from 0.05 to 15{normalised}."
    )
    scores = content.rows("classification/scores")
    models = {
        "forest": f"a random forest of {section['trees']} trees (Breiman 2001)",
        "logistic": "l2 logistic regression (C = 1)",
    }
    uses = [
        f"{model} for {series(names)}"
        for kind, model in models.items()
        if (names := [row["features"] for row in scores if row["classifier"] == kind])
    ]
    unit = "family" if section["families"] else "subject"
    yield (
        f"Classes were predicted in scikit-learn {content.versions['scikit-learn']} (Pedregosa et al. 2011) by {', and by '.join(uses)}, under "
        f"stratified {section['folds']}-fold cross-validation {f'grouped by {unit}' if section['grouped'] else 'without grouping'}, with features "
        f"standardised inside each training fold. Intervals come from {section['bootstraps']} resamples by {unit}."
    )
    if control := section["control"]["surrogates"]:
        trees = min(section["trees"], section["control"]["trees"])
        yield f"As a control, the analysis was repeated with {trees} trees on {control} sets of phase-randomised series, and tested against chance (one-sided, 0.01, Holm-corrected)."
    if section["permutations"]:
        yield f"Labels were permuted within subjects {section['permutations']} times."
    if (dynamics := content.settings["dynamics"])["enabled"]:
        yield f"Logistic regression was also cross-validated every {dynamics['lag_seconds']:g} s from {dynamics['before_seconds']:g} s before to {dynamics['after_seconds']:g} s after block onset."


def _fingerprint(content: Content) -> Iterator[str]:
    section = content.settings["fingerprint"]
    if (frames := content.chosen.get("frames", section["frames"])) != "all":
        yield f"Scans were cut to their first {frames} uncensored frames."
    shrunk = ", all but Pearson's from Ledoit-Wolf covariances" * (
        section["connectomes"] != ["pearson"]
    )
    yield (
        "Differential identifiability (Amico and Goñi 2018) and the identification rate, averaged over both "
        f"directions and tested with {section['permutations']} permutations, were computed for "
        f"{series(section['connectomes'])} connectomes{shrunk}."
    )


def _sampling(content: Content) -> Iterator[str]:
    if summary := content.rows("projection/summary"):
        shares = series([f"{p:g}" for p in sorted({row["p"] for row in summary})])
        yield (
            f"Identifiability was recomputed in {content.settings['projection']['draws']} draws that kept each "
            f"edge with a probability of {shares} (Duong-Tran et al. 2024)."
        )
    for row in content.rows("vertices/scores"):
        yield f"Vertex-level identifiability was estimated from {row['edges']:,} randomly drawn edges between {row['vertices']:,} vertices."
