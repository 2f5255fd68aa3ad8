"""The results in plain words."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from heatprint.errors import listed
from heatprint.report.content import Content, series


class Finding(NamedTuple):
    """A short paragraph. One that is a `warning` limits what the others mean."""

    title: str
    text: str
    warning: bool = False


def findings(content: Content) -> list[Finding]:
    """What the study found, most important first."""
    simulated = Finding(
        "Simulated data.", "This is the bundled example, and says nothing of real brains.", True
    )
    parts = (_task, _design, _time, _person, _edges, _vertices, _excluded)
    found = [simulated] * content.simulated + [
        finding for part in parts for finding in part(content)
    ]
    return found + [Finding("Note.", note) for note in content.notes]


def _accuracy(row: dict[str, Any]) -> str:
    interval = f"95% interval {row['accuracy_low']:.0%} to {row['accuracy_high']:.0%}"
    control = row.get("control_accuracy")
    return (
        f"{row['accuracy']:.0%} ({interval}{'' if control is None else f'; control {control:.0%}'})"
    )


def _task(content: Content) -> Iterator[Finding]:
    if not (scores := content.rows("classification/scores")):
        return
    names = series([entry["name"] for entry in content.settings["classification"]["classes"]])
    first, best = scores[0], max(scores, key=lambda row: row["accuracy"])
    text = (
        f"In {first['samples']:,} networks from {first['subjects']:,} subjects, "
        f"{first['features']} told {names} apart with an accuracy of {_accuracy(first)}. Chance "
        f"is {first['chance']:.0%}."
    )
    if best is not first:
        text += (
            f" The best of {len(scores)} feature sets was {best['features']}, at {_accuracy(best)}."
        )
    yield Finding("Which task?", text)
    if confounded := [row["features"] for row in scores if row["confounded"]]:
        yield Finding(
            "Confounded.",
            "Series with no class difference were also classified above chance from "
            f"{series(confounded)}, so the method itself carries the label and these accuracies "
            "are not evidence of a task effect. Check that the classes share one bandwidth and "
            "that no window is cut by a run's end.",
            True,
        )
    elif first["control_accuracy"] is None:
        text = "The surrogate control was switched off."
        if content.settings["classification"]["control"]["surrogates"]:
            text = "The control and the permutation test need subjects that have every class."
        yield Finding("No control.", text, True)
    else:
        text = (
            "No feature set classified surrogate series above chance. That clears the estimator, "
        )
        yield Finding("Control.", text + "not the design, and is no proof of a task effect.")


def _design(content: Content) -> Iterator[Finding]:
    audit, sentences = content.rows("classification/audit"), []
    for row in (row for row in audit if row["verdict"] == "coincides"):
        sentences.append(
            f"Class and {row['factor'].replace('_', ' ')} coincide ({row['summary']})."
        )
    if differs := [row["factor"].replace("_", " ") for row in audit if row["verdict"] == "differs"]:
        sentences.append(f"The classes differ in {series(differs)}.")
    if sentences:
        sentences.append("The classifier may be using any of this.")
    worst = max(
        content.rows("classification/against_itself"), key=lambda r: r["accuracy"], default=None
    )
    if worst:
        sentences.append(
            f"Against itself, a class reached at most {_accuracy(worst)}: {worst['class']} across "
            f"{worst['contrast']}, from {worst['features']}."
        )
    else:
        sentences.append("No class has two blocks or runs, so none was classified against itself.")
    if audit:
        warning = len(sentences) > 1 or bool(worst and worst["accuracy_low"] > 0.5)
        yield Finding("What else differs?", " ".join(sentences), warning)


def _time(content: Content) -> Iterator[Finding]:
    if rows := content.rows("dynamics/decoding"):
        best = max(rows, key=lambda row: row["accuracy"])
        own = (row for row in rows if row["features"] == best["features"])
        stretches = [
            [f"{row['lag_seconds']:g}" for row in stretch]
            for accuracy, stretch in groupby(own, lambda row: row["accuracy"])
            if accuracy == best["accuracy"]
        ]
        when = series([" to ".join(dict.fromkeys([lags[0], lags[-1]])) for lags in stretches])
        text = (
            f"Decoding peaked {when} s from block onset, at {_accuracy(best)} from "
            f"{best['features']}."
        )
        if flagged := sorted({row["lag_seconds"] for row in rows if row.get("confounded")}):
            text += f" The control is above chance at {listed(f'{lag:g}' for lag in flagged)} s."
        yield Finding("When?", text, bool(flagged))


def _person(content: Content) -> Iterator[Finding]:
    if scores := content.rows("fingerprint/scores"):
        count = scores[0]["subjects"]
        rates = [
            f"{r['identification_rate']:.1%} from {r['connectome']} (Idiff {r['idiff']:.3f})"
            for r in scores
        ]
        text = (
            f"Of {count:,} subjects, the share identified from their connectomes was "
            f"{series(rates)}."
        )
        yield Finding("Whose brain?", f"{text} Chance is 1 in {count:,}.")


def _edges(content: Content) -> Iterator[Finding]:
    summary = [row for row in content.rows("projection/summary") if row["dataset"] == "study"]
    if not summary:
        return
    row = min(summary, key=lambda row: abs(row["p"] - 0.05))
    text = (
        f"Keeping {100 * row['p']:g}% of the Pearson edges gave an Idiff of {row['mean']:.3f} "
        f"with a standard deviation of {row['sd']:.2g}, against {row['exact']:.3f} from all "
        "edges."
    )
    rates = {r["p"]: r for r in content.rows("projection/identification")}
    if row["p"] in rates:
        part, whole = (rates[p]["identification_rate"] for p in (row["p"], 1))
        text += (
            f" It identified {part:.0%} of {rates[1]['subjects']} subjects, against {whole:.0%}."
        )
    needs = [r for r in content.rows("projection/precision") if r["dataset"] == "study"]
    wanted = [f"{r['wanted_sd']:g} needs {r['edges']:,} edges ({r['p']:.1%})" for r in needs]
    yield Finding("How many edges?", f"{text} A standard deviation of {series(wanted)}.")


def _vertices(content: Content) -> Iterator[Finding]:
    for row in content.rows("vertices/scores"):
        yield Finding(
            "Without parcels.",
            f"Between {row['vertices']:,} vertices, Idiff was {row['idiff']:.4f} with a standard "
            f"error of {row['standard_error']:.2g}, from {row['edges']:,} of "
            f"{row['total_edges']:,} edges. {row['vertices_left_out']:,} vertices lacked signal "
            "in some scan and were left out for all.",
        )


def _excluded(content: Content) -> Iterator[Finding]:
    rows = content.rows("qc/exclusions")
    reasons: dict[str, dict[str, None]] = {}
    for row in rows:
        reasons.setdefault(row["reason"].partition(":")[0], {})[row["subject"]] = None
    text = "; ".join(
        f"{reason}: {listed(subjects, 5)}" for reason, subjects in list(reasons.items())[:8]
    )
    count = len({row["subject"] for row in rows})
    text = f"{count:,} of the subjects lost a scan or a window ({text})." if rows else "Nobody."
    yield Finding("Who was left out?", text, bool(rows))
