"""Hand a study's runs to its analyses, with a reason for each that is left out."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

from heatprint.errors import InputError, listed, noting, suggestion
from heatprint.study.cohort import read_subjects
from heatprint.study.discovery import discover
from heatprint.study.plan import Plan, Settings, needs_of, selectors
from heatprint.study.runs import Found, Run
from heatprint.study.settings import ANALYSES


class _Selection:
    """Answers whether the settings want a run, before and after the runs are found."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.roles = {name: roles for name in ANALYSES if (roles := selectors(settings, name))}
        self.cohorts = {
            name: set(read_subjects(settings[name]["subjects"]))
            for name in self.roles
            if settings[name]["subjects"]
        }
        self.excluded = [{"subject": e} if isinstance(e, str) else e for e in settings["exclude"]]
        self._roles_of = cache(self._match_roles)

    def _match_roles(self, analysis: str, *entities: Any) -> list[str]:
        scan = Run("", *entities)
        return [role for role, selector in self.roles[analysis].items() if scan.matches(selector)]

    def roles_of(self, analysis: str, run: Run) -> list[str]:
        return self._roles_of(analysis, run.session, run.task, run.acq, run.dir, run.run)

    def includes(self, analysis: str, subject: str) -> bool:
        return analysis not in self.cohorts or subject in self.cohorts[analysis]

    def excludes(self, run: Run) -> bool:
        return any(run.matches(selector) for selector in self.excluded)

    def needs(self, run: Run) -> frozenset[str]:
        names = [n for n in self.roles if self.includes(n, run.subject) and self.roles_of(n, run)]
        wanted = (needs_of(self.settings, name, run) for name in names if not self.excludes(run))
        return frozenset().union(*wanted)


def make_plan(settings: Settings, run_schema: Settings, promised: Sequence[str] = ()) -> Plan:
    """Find the study's runs and hand them to the analyses."""
    selection = _Selection(settings)
    found = discover(settings, selection.needs, run_schema, promised)
    plan = Plan(settings, problems=found.problems)
    for selector in selection.excluded:
        with noting(plan.problems):
            _require_match("exclude", selector, found.runs + [Run(s) for s in found.subjects])
    for analysis, roles in selection.roles.items():
        known = len(plan.problems)
        for role, selector in roles.items():
            with noting(plan.problems):
                _require_match(f"{analysis}, {role}", selector, found.runs)
        if unknown := selection.cohorts.get(analysis, set()) - found.subjects:
            cause = f"the input has no subject {listed(sorted(unknown))}"
            plan.problems.append(str(InputError("subjects", cause, "Correct the list.")))
        if len(plan.problems) == known:
            _assign(plan, analysis, selection, found)
    return plan


def _require_match(source: str, selector: Settings, runs: list[Run]) -> None:
    if any(run.matches(selector) for run in runs):
        return
    remedy = f"The input has {listed(sorted({run.kind for run in runs}), 12)}."
    for key, value in selector.items():
        if not any(run.matches({key: value}) for run in runs):
            values = sorted({getattr(run, key) for run in runs} - {""})
            remedy = suggestion(str(value), values) if values else remedy
    words = ", ".join(f"{key}: {value}" for key, value in selector.items())
    raise InputError(source, f"{{{words}}} matches no run", remedy)


def _assign(plan: Plan, analysis: str, selection: _Selection, found: Found) -> None:
    """Fill in one analysis's scans, and a reason for each subject or run that it cannot use."""
    matched = defaultdict(list)
    for run in found.runs:
        if selection.roles_of(analysis, run):
            matched[run.subject].append(run)
    plan.scans[analysis] = {}
    for subject in sorted(s for s in found.subjects if selection.includes(analysis, s)):
        runs = [run for run in matched[subject] if not selection.excludes(run)]
        gone = {run: "listed under exclude" for run in matched[subject] if run not in runs}
        filled = {role for run in matched[subject] for role in selection.roles_of(analysis, run)}
        for role, selector in selection.roles[analysis].items():
            if role not in filled:
                named: Settings = {k: v for k, v in selector.items() if isinstance(v, str)}
                absent = Run(subject, **named)
                excluded = selection.excludes(Run(subject))
                gone[absent] = "listed under exclude" if excluded else f"no scan for {role}"
        left = {role for run in runs for role in selection.roles_of(analysis, run)}
        if analysis == "fingerprint" and not {"test", "retest"} <= left:
            gone |= dict.fromkeys(runs, "no partner scan")
        elif runs:
            plan.scans[analysis][subject] = runs
        plan.exclusions += [run.exclusion(analysis, reason) for run, reason in gone.items()]
