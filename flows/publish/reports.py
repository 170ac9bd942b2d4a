"""A run's reports."""

from pydantic import ValidationError

from ...facts.analysis import Analysis
from ...facts.base import Model, digest
from ...facts.news import News
from ...facts.opinions import Spending
from ...reports import atom, html, markdown
from ...reports.portable import portable, portable_document, portable_news
from ...store import Store
from ...store.files import replace_file
from ...store.notices import Board
from .news import announce


class Rendered(Model):
    """Kept between runs. Rendering a large workspace costs more than asking all its sources."""

    basis: str | None
    page: str
    markdown: str
    """Without the news."""
    feed: str


def publish(store: Store, spending: Spending | None = None) -> News:
    """Write the reports, and only then log their news as told."""
    board, kept = Board(store.notices.read()), store.cache / "rendered.json"
    try:
        rendered = Rendered.model_validate_json(kept.read_bytes())
    except (OSError, ValidationError):
        rendered = None
    with store.lock():  # So that a decision cannot fall between two of these queries.
        basis = store.database.basis()
        news, notices = announce(store, board)
        has_news = bool(news.products or news.revisions or news.findings)
        reusable = rendered if rendered and basis and rendered.basis == basis and not has_news else None
        material = reusable or store.results.analysis()
    news = news.model_copy(update={"model": spending})
    shown = portable_news(news)
    if isinstance(material, Analysis):
        material = _render(store, portable(material), shown, board, basis)
        replace_file(kept, material.model_dump_json().encode())
        page = material.page
    else:
        page = html.with_source_news(material.page, shown)
    files = {
        "report.html": page,
        "report.md": markdown.with_news(material.markdown, shown),
        "findings.atom": material.feed,
    }
    if has_news or news.newly_failing:
        files[f"runs/{news.when.replace(':', '')}.html"] = page
    for name, text in files.items():
        replace_file(store.reports / name, text.encode())
    with store.lock():
        store.notices.append(notices)
        store.save_visits(store.visits().model_copy(update={"last_run": news.when}))
    return news


def _render(store: Store, analysis: Analysis, news: News, board: Board, basis: str | None) -> Rendered:
    page = html.render_report(
        analysis,
        content=lambda info: store.snapshot(info.sha256),
        vocabulary=store.vocabulary(),
        news=news,
        workspace=store.root.name,
        versions=tuple(map(portable_document, store.results.versions())),
    )
    raised = {
        key.removeprefix("finding:"): min(notice.when, news.when) for key, notice in board.raised.items()
    }
    undecided = (finding for finding in analysis.findings if finding.decision is None)
    feed = atom.render_feed(undecided, analysis.documents, raised, digest(str(store.root)), news.when)
    return Rendered(basis=basis, page=page, markdown=markdown.render_report(analysis), feed=feed)
