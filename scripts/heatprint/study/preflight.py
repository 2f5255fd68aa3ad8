"""Problems that show without opening a scan. They stop a run before its first job."""

import os
from collections import Counter
from collections.abc import Iterator

from heatprint.errors import InputError, listed, noting, suggestion
from heatprint.study.cohort import read_families, require_folds, require_pairs
from heatprint.study.consistency import contradictions
from heatprint.study.events import event_names
from heatprint.study.plan import Plan, needs_of, selectors
from heatprint.study.regions import kept_positions, read_regions
from heatprint.study.runs import FILES, Run, subject_id

_REMEDIES = {
    "labels": "Give a label image under {analysis}.atlas.labels, or in a labels column.",
    "events": "Add an events column, or point source.bids at the raw BIDS folder.",
    "confounds": "Add a confounds column, or set denoise.strategy to detrend or none.",
}


def study_problems(plan: Plan) -> list[str]:
    """Contradictory settings, and files that are missing or that a run lacks."""
    problems = plan.problems + [str(error) for error in contradictions(plan.settings)]
    for analysis in plan.scans:
        atlas = plan.settings[analysis]["atlas"]
        with noting(problems):
            if regions := read_regions(atlas["regions"]):
                kept_positions(regions, atlas["drop"])
        problems += map(str, _unmet_needs(plan, analysis))
    problems += map(str, _ambiguous_scans(plan))
    chosen = plan.settings["classification"]["representative"]
    if chosen and subject_id(chosen) not in plan.scans.get("classification", [subject_id(chosen)]):
        cause = f"subject {chosen} is not among those classified"
        problems.append(str(InputError("classification.representative", cause, "Name another.")))
    if not plan.simulated:
        problems += map(str, _missing_files(plan))
        problems += map(str, _unknown_events(plan))
    return problems


def cohort_problems(plan: Plan) -> list[str]:
    """Too few subjects for the cohort steps."""
    problems: list[str] = []
    section = plan.settings["classification"]
    if "classification" in plan.scans:
        subjects, scans = plan.subjects("classification"), plan.scans["classification"]
        with noting(problems):
            path = section["families"]
            groups = read_families(path, subjects) if path else range(len(subjects))
            for entry in section["classes"]:
                has = [any(run.matches(entry["select"]) for run in scans[s]) for s in subjects]
                count = len({group for group, ok in zip(groups, has, strict=True) if ok})
                require_folds(entry["name"], count, section)
    if "fingerprint" in plan.scans:
        with noting(problems):
            require_pairs(len(plan.scans["fingerprint"]))
    return problems


def _unmet_needs(plan: Plan, analysis: str) -> Iterator[InputError]:
    lacking: dict[str, list[str]] = {}
    for run in (run for runs in plan.scans[analysis].values() for run in runs if run.bold):
        needs = needs_of(plan.settings, analysis, run) - ({"labels"} if run.is_series else set())
        for need in _REMEDIES:
            if need in needs and not getattr(run, need):
                lacking.setdefault(need, []).append(run.name)
    for need, names in lacking.items():
        remedy = _REMEDIES[need].format(analysis=analysis)
        yield InputError(listed(names, 3), f"{analysis} needs {need}, and found none", remedy)


def _ambiguous_scans(plan: Plan) -> Iterator[InputError]:
    roles = selectors(plan.settings, "fingerprint")
    faults: dict[str, list[str]] = {}
    for runs in plan.scans.get("fingerprint", {}).values():
        picks = {role: [run for run in runs if run.matches(roles[role])] for role in roles}
        for role, picked in picks.items():
            if len(picked) > 1:
                faults.setdefault(f"{role} matches several scans", []).extend(
                    r.name for r in picked
                )
            elif picked and role.endswith("retest") and picked == picks.get(role[:-6] + "test"):
                faults.setdefault("test and retest are one scan", []).append(picked[0].name)
    for fault, names in faults.items():
        remedy = "Narrow the selector with session, run, dir or acq."
        yield InputError("fingerprint", f"{fault}: {listed(names, 4)}", remedy)
    uses = Counter(os.path.normpath(run.bold) for run in plan.runs if run.bold)
    for path in (path for path, count in uses.items() if count > 1):
        yield InputError(path, "several rows of the run table name it", "Give each its own scan.")


def _missing_files(plan: Plan) -> Iterator[InputError]:
    shared = [plan.settings[analysis]["atlas"]["labels"] for analysis in plan.scans]
    for path in filter(None, [*shared, plan.settings["vertices"]["mask"]]):
        if not os.path.exists(path):
            yield InputError(path, "there is no such file", "Correct the path in the study file.")
    for path, run in {getattr(run, key): run for run in plan.runs for key in FILES}.items():
        if path and not os.path.exists(path):
            remedy = f"Restore it, correct its path, or list {run.subject} under exclude."
            yield InputError(path, "there is no such file", remedy)


def _unknown_events(plan: Plan) -> Iterator[InputError]:
    """Event names that no run of their class has. Reading stops once each name has been seen."""
    runs: list[Run] = [r for own in plan.scans.get("classification", {}).values() for r in own]
    for entry in plan.settings["classification"]["classes"]:
        unseen, seen = {name.casefold(): name for name in entry.get("events", [])}, set()
        paths = dict.fromkeys(run.events for run in runs if run.matches(entry["select"]))
        for path in filter(None, paths):
            if not unseen:
                break
            with noting([]):  # A broken file fails its own subject, later.
                seen.update(event_names(path))
            for name in seen:
                unseen.pop(name.casefold(), None)
        for name in unseen.values() if seen else []:
            cause = f"no run has an event '{name}'"
            yield InputError(f"class {entry['name']}", cause, suggestion(name, sorted(seen)))
