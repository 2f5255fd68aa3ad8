"""List every problem of the study."""

from heatprint.check import scan_problems
from heatprint.errors import problem_list
from heatprint.job import Job, run_job
from heatprint.study.plan import Plan


def main(job: Job) -> None:
    plan = Plan.from_json(job.params.plan)
    problems = plan.problems + scan_problems(plan, plan.problems)
    if problems:
        raise SystemExit(problem_list(problems))
    print(f"heatprint: no problems in {len(plan.runs)} runs of {len(plan.subjects())} subjects.")
    for row in plan.exclusions:
        print(f"heatprint: {row['analysis']} will leave out {row['scan']}: {row['reason']}")


if __name__ == "__main__":
    run_job(main)
