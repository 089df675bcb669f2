"""Rewrites the results in docs/accuracy/."""

from functools import partial

from ..report import Part, command_line, run_parts
from . import (
    ablation,
    book,
    calibration,
    clusters,
    contents,
    finding,
    large,
    page,
    promises,
    reasons,
    references,
    review,
    sessions,
    suggestions,
    suite,
    tables,
    tags,
    tasks,
    trust,
)


def parts(with_peers: bool) -> dict[str, Part]:
    return {
        "tables": partial(tables.run, with_peers=with_peers),
        **{
            name: partial(contents.run_texts, name, with_peers=with_peers)
            for name in ("texts", "opinions", "languages")
        },
        "setfit": partial(contents.run_setfit, with_peers=with_peers),
        "names": partial(contents.run_names, with_peers=with_peers),
        "mixed": contents.run_mixed,
        "tags": partial(tags.run, with_peers=with_peers),
        "accepted-tags": tags.run_accepted,
        "photos": partial(contents.run_photos, with_peers=with_peers),
        "clusters": partial(clusters.run, with_peers=with_peers),
        "references": references.run,
        "suite": partial(suite.run, with_peers=with_peers),
        "calibration": calibration.run,
        "promises": promises.run,
        "shares": promises.run_shares,
        "topics": promises.run_topics,
        "estimate": trust.run_estimate,
        "intervals": trust.run_intervals,
        "review": partial(review.run, with_peers=with_peers),
        "reasons": reasons.run,
        "suggestions": suggestions.run,
        "sessions": partial(sessions.run, with_peers=with_peers),
        "page": page.run,
        "tasks": tasks.run,
        "finding": partial(finding.run, with_peers=with_peers),
        "finding-times": finding.run_times,
        "book": partial(book.run, with_peers=with_peers),
        "few": large.run_few,
        "all": partial(large.run_all, with_peers=with_peers),
        "ablation": ablation.run,
    }


parser = command_line("accuracy", parts(with_peers=True))
parser.add_argument(
    "--no-peers",
    dest="with_peers",
    action="store_false",
    help="measure only Ulmus, and print the results without writing them to the docs",
)
arguments = parser.parse_args()
run_parts("accuracy", parts(arguments.with_peers), arguments, rewrite=arguments.with_peers)
