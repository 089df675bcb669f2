"""The JSON that labelling tools export, as plain rows with their label last.

The formats are those of https://labelstud.io/guide/task_format, https://prodi.gy/docs/api-interfaces
and doccano's text classification. src/schema/columns/bookkeeping.cpp knows their flat exports.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .tables import is_own

Record = dict[str, Any]


class Rows(NamedTuple):
    records: list[Record]
    warnings: Sequence[str] = ()
    has_one_label: bool = True  # False if the tasks ask several questions.


def _own(record: Record) -> Record:
    """What an earlier run added."""
    return {key: value for key, value in record.items() if is_own(key)}


def _chosen(names: list[Any]) -> Any:
    """One choice as it is, and any other number as a list, which holds tags."""
    return names[0] if len(names) == 1 else sorted(map(str, names))


def _studio_answers(annotation: Record) -> Record:
    answers = {}
    for result in annotation.get("result") or []:
        kind, value = result.get("type"), result.get("value", {})
        if kind == "choices":
            answers[result["from_name"]] = _chosen(value[kind])
        elif kind == "taxonomy":
            answers[result["from_name"]] = _chosen(["/".join(path) for path in value[kind]])
        elif kind in ("rating", "number"):
            answers[result["from_name"]] = value[kind]
    return answers


def _studio_rows(tasks: list[Record]) -> Rows:
    """A skipped annotation is none, and one that is marked as the truth outweighs the others."""
    labels, disputed = [], []
    for number, task in enumerate(tasks, 1):
        done = [each for each in task.get("annotations", []) if not each.get("was_cancelled")]
        trusted = [each for each in done if each.get("ground_truth")] or done
        answers = [answer for answer in map(_studio_answers, trusted) if answer]
        if any(answer != answers[0] for answer in answers):
            disputed.append(number)
            answers = [dict.fromkeys(answers[0])]
        labels.append(answers[0] if answers else {})
    blank = dict.fromkeys(name for label in labels for name in label) or {"label": None}
    rows = [
        task
        and {k: v for k, v in task["data"].items() if k not in blank} | blank | label | _own(task)
        for task, label in zip(tasks, labels, strict=True)
    ]
    warnings = [
        f"the annotations of {len(disputed)} of the tasks disagree, first in row {first}, so those "
        "have no label; mark the right ones as ground truth"
        for first in disputed[:1]
    ]
    return Rows(rows, warnings, len(blank) == 1)


def _short_studio_row(task: Record) -> Record:
    """JSON-MIN has one choice as a text, and several in an object."""
    return {
        key: value["choices"] if isinstance(value, dict) and value.keys() == {"choices"} else value
        for key, value in task.items()
    }


def _prodigy_rows(tasks: list[Record]) -> Rows:
    """A task offers options, or else asks whether its one label is right."""
    asked = {task.get("label") for task in tasks if task and "options" not in task}
    rows, n_rejected = [], 0
    for task in tasks:
        label = None
        if task.get("answer") == "accept":
            label = _chosen(task.get("accept", [])) if "options" in task else task.get("label")
        elif task.get("answer") == "reject" and len(asked) == 1 and task.get("label"):
            label = f"not {task['label']}"
        elif task.get("answer") == "reject":
            n_rejected += 1
        inputs = {key: task[key] for key in ("text", "html", "image") if key in task}
        rows.append(task and inputs | {"label": label} | _own(task))
    unused = f"{n_rejected} of the tasks were rejected, which names no class, so they have no label"
    return Rows(rows, [unused] if n_rejected else [])


def _doccano_row(record: Record) -> Record:
    """It gives an empty list for a text that nobody has labelled. Metadata follows the label."""
    others = {key: value for key, value in record.items() if key != "label"}
    return record and others | {"label": record["label"] or None}


def as_rows(records: list[Record]) -> Rows:
    """Other records stay as they are. An empty one is a blank line."""
    filled = [record for record in records if record]

    def all_have(**types: type) -> bool:
        return all(isinstance(r.get(key), kind) for r in filled for key, kind in types.items())

    if all_have(data=dict, annotations=list):
        return _studio_rows(records)
    if all_have(_input_hash=int, answer=str):
        return _prodigy_rows(records)
    if all_have(id=int, text=str, label=list):
        return Rows(list(map(_doccano_row, records)))
    if any("annotation_id" in record and "lead_time" in record for record in filled):
        return Rows(list(map(_short_studio_row, records)))
    return Rows(records)
