"""Give the site the repository's layout, so that each link works in both.

MkDocs publishes only docs/, but the home page is the README, and the pages link to stored results.
"""

import json
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).resolve().parents[1]


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """The theme's files, the manual's pages, and every file that those pages link to."""
    pages = {ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/**/*.md")}
    linked = {
        (page.parent / link).resolve()
        for page in pages
        for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    }
    site = Files(file for file in files if file.src_dir != config.docs_dir)
    for path in sorted(filter(Path.is_file, pages | linked)):
        name = path.relative_to(ROOT).as_posix()
        site.append(File(name, str(ROOT), config.site_dir, config.use_directory_urls))
    return site


def on_page_content(html: str, **_: object) -> str:
    # A table's cell escapes its bars. In code, GitHub drops the backslash, and MkDocs keeps it.
    return re.sub(r"<td\b.*?</td>", lambda cell: cell[0].replace(r"\|", "|"), html)


def on_post_build(config: MkDocsConfig) -> None:
    folder = Path(config.site_dir, "search")
    _leave_out_stored_results(folder / "search_index.json")
    _take_queries_as_words(folder / "worker.js")


def _leave_out_stored_results(path: Path) -> None:
    """Their long tables would crowd the manual out of a search."""
    index = json.loads(path.read_text(encoding="utf-8"))
    index["docs"] = [part for part in index["docs"] if not part["location"].startswith("results/")]
    path.write_text(json.dumps(index), encoding="utf-8")


def _take_queries_as_words(path: Path) -> None:
    """The search reads some punctuation as operators, and would fail on a flag such as --group."""
    script = path.read_text(encoding="utf-8")
    script = script.replace("index.search(query)", "index.search(query.replace(/[-+:^~]/g, ' '))")
    path.write_text(script, encoding="utf-8")
