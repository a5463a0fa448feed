"""A user's first five minutes: an installed server does each main job for a client, and then leaves nothing behind."""

import gzip
import io
import json
import subprocess
from itertools import islice
from pathlib import Path

import docx
import psutil

from tests.readers.pdfs import make_pdf
from tests.standins.processes import StdioServer, environment, has_ended
from tests.standins.web import Answer, article, eventually


def do_the_main_jobs(command, folder, settings, engines, site, corpus):
    scratch = folder / "temporary 文件"
    scratch.mkdir()
    patient = {"search_timeout": 100, "fetch_timeout": 100, "research_timeout": 100, "hedge_after": 100}
    env = environment(settings | patient | {"cache_location": folder / "José 李" / "cache"})
    env |= {"TEMP": str(scratch), "TMPDIR": str(scratch)}
    _crawl(Path(command[0]).with_stem("internet-search"), env, site, folder / "saved 网站")
    with StdioServer(env, command, cwd=scratch) as server:
        for job in (_read_real_pages, _read_documents, _search, _research, _research_the_crawled_site):
            job(server, engines, site, corpus)
        started = psutil.Process(server.pid).children(recursive=True)
        server.communicate(timeout=30)
    assert (server.returncode, bool(started)) == (0, True)
    assert eventually(lambda: all(has_ended(process.pid) for process in started), 10)
    assert list(scratch.iterdir()) == []


def _crawl(program, env, site, output):
    url = site.serve("/guide/", article("Guide", ['Read about <a href="tides.html">the tides</a> before you sail.']))
    site.serve("/guide/tides.html", article("Tides", ["Spring tides come twice in each month."]))
    subprocess.run([program, "crawl", url, "--output", output], env=env, capture_output=True, check=True)
    assert "[the tides](tides.md)" in (output / "index.md").read_text(encoding="utf-8")
    assert "twice in each month" in (output / "tides.md").read_text(encoding="utf-8")


def _research_the_crawled_site(server, engines, site, corpus):
    answer = server.call("research", question="When do spring tides come?", site=f"{site.url}/guide/")
    assert "twice in each month" in answer["sources"][0]["passages"][0]["text"]


def _read_real_pages(server, engines, site, corpus):
    with gzip.open(corpus / "pages" / "zyte.jsonl.gz") as lines:
        records = list(map(json.loads, islice(lines, 2)))
    for record in records:
        html = gzip.decompress((corpus / "pages" / "zyte" / f"{record['id']}.html.gz").read_bytes())
        page = server.call("fetch_page", url=site.serve(f"/{record['id']}", Answer(html)), format="text")
        assert " ".join(record["text"].split())[:500] in " ".join(page["text"].split())


def _read_documents(server, engines, site, corpus):
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph("码头 is the word for a quay.")
    document.save(file)
    # A body of this size waits in a temporary file.
    pdf = make_pdf(["High tide is at noon."]) + b"\n" * 1_100_000
    urls = [site.serve("/a.pdf", Answer(pdf)), site.serve("/a.docx", Answer(file.getvalue(), content_type=None))]
    first, second = server.call("fetch_pages", urls=urls)["pages"]
    assert ("High tide is at noon." in first["text"], second["text"]) == (True, "码头 is the word for a quay.")


def _search(server, engines, site, corpus):
    reply = (corpus / "engines" / "duckduckgo" / "html_uddg_links.html").read_bytes()
    engines.script("duckduckgo", Answer(reply), engines.normal)
    assert server.call("search_internet", query="rust programming")["results"][0]["url"] == "https://rust-lang.org/"


def _research(server, engines, site, corpus):
    url = site.serve("/berths", Answer(make_pdf(["The fuel berth dries at low water."])))
    engines.result_url = lambda engine, number: f"{url}?{number}"
    answer = server.call("research", question="Which berth dries?", max_pages=2)
    assert "dries at low water" in answer["sources"][0]["passages"][0]["text"]
