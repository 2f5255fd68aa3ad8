"""From Snakemake's config to a plan: once in the main process, and from a cache in cluster jobs."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from snakemake.cli import get_argument_parser

from heatprint.errors import InputError, listed, problem_list
from heatprint.example import layout
from heatprint.job import ERROR
from heatprint.results import paths
from heatprint.results.files import write_text
from heatprint.study.plan import Plan, Settings
from heatprint.study.planning import make_plan
from heatprint.study.preflight import cohort_problems, study_problems
from heatprint.study.settings import load_yaml, merged, resolve
from heatprint.workflow.sources import LIBRARY, workflow_root


def shipped(name: str) -> Settings:
    """A YAML file of the workflow."""
    return load_yaml(workflow_root() / name)


def study_settings(
    config: Mapping[str, Any], study_files: Sequence[Path] = (), folders: Sequence[Path] = ()
) -> Settings:
    """The resolved settings. The example's apply only when no `input` is given."""
    defaults = shipped("config/config.yaml")
    if "input" not in config:
        defaults = merged(defaults, shipped("config/example.yaml"))
    schema = shipped("workflow/schemas/config.schema.yaml")
    return resolve(defaults, config, schema, study_files, folders or [Path.cwd()])


def load_plan(config: Mapping[str, Any], workflow: Any) -> Plan:
    """The study's plan. Problems end the run with one message, unless `check` is to list them."""
    if LIBRARY.parent == workflow_root() / "scripts":
        # Jobs must run the checkout's code, also when another heatprint is installed.
        search = [str(LIBRARY.parent), os.environ.get("PYTHONPATH")]
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, search))
    key = sha256(repr(sorted(config.items(), key=str)).encode()).hexdigest()[:16]
    cache = Path(f".snakemake/heatprint/plan-{key}.json")
    if not workflow.is_main_process and cache.exists():
        return Plan.from_json(json.loads(cache.read_text(encoding="utf-8")))
    # Snakemake tells a workflow what is asked of it only after parsing it.
    asked = get_argument_parser().parse_known_args()[0]
    try:
        plan = _checked_plan(config, workflow, asked.targets or [])
    except (InputError, SystemExit) as error:
        print(f"{ERROR}{error}", file=sys.stderr, flush=True)
        os._exit(1)  # Snakemake would answer any exception with a traceback.
    if workflow.is_main_process and not asked.dryrun:
        write_text(cache, json.dumps(plan.to_json()))
        _forget_incomplete_subjects(plan)
    return plan


def _checked_plan(config: Mapping[str, Any], workflow: Any, targets: list[str]) -> Plan:
    study_files = [Path(path).absolute() for path in workflow.configfiles]
    # Snakemake has already moved to the working directory. PWD is where the user stands.
    settings = study_settings(config, study_files, [Path.cwd(), Path(os.environ.get("PWD", "."))])
    simulated = "input" not in config
    if simulated:
        settings["input"] = os.path.abspath(layout.FOLDER)
        if settings["fingerprint"]["atlas"]["labels"] is None:
            settings["fingerprint"]["atlas"]["labels"] = f"{settings['input']}/{layout.GLASSER}"
    elif not settings["input"] or _among_results(settings["input"]):
        raise InputError(
            "input", "it is empty, or lies among the results", "Give a path outside them."
        )
    promised = layout.cohort_files(settings["example"]["subjects"]) if simulated else ()
    plan = make_plan(settings, shipped("workflow/schemas/runs.schema.yaml"), promised)
    plan.simulated = simulated
    plan.problems = study_problems(plan)
    only_subjects = targets and all("subjects" in Path(target).parts for target in targets)
    if not only_subjects:
        plan.problems += cohort_problems(plan)
    known = {f"sub-{subject}" for subject in plan.subjects()}
    folders = {Path(target).parent.name for target in targets if "/subjects/sub-" in target}
    if not plan.problems and (unknown := sorted(name[4:] for name in folders - known)):
        cause = f"it has no subject {listed(unknown)} with usable scans"
        raise InputError("the study", cause, "Check the identifier, `subjects` and `exclude`.")
    if plan.problems and not (len(targets) == 1 and targets[0].endswith("check")):
        raise SystemExit(problem_list(plan.problems))
    return plan


def _among_results(path: str) -> bool:
    return Path(path).resolve().is_relative_to(Path(paths.ROOT).resolve())


def _forget_incomplete_subjects(plan: Plan) -> None:
    """Have series tables that were deleted made again.

    Their number differs between subjects, so they cannot be declared outputs of a rule.
    """
    for analysis, subjects in plan.scans.items():
        for subject, runs in subjects.items():
            bundle = paths.subject_file(analysis, "series", subject)
            tables = (paths.series_table(bundle, run.name, analysis) for run in runs)
            if os.path.exists(bundle) and not all(map(os.path.exists, tables)):
                Path(paths.subject_page(subject)).unlink(missing_ok=True)
                os.remove(bundle)


def run_columns() -> dict[str, str]:
    """What each column of a run table means."""
    rules = shipped("workflow/schemas/runs.schema.yaml")["properties"]
    return {name: rule["description"] for name, rule in rules.items()}
