import pytest

from tests.standins.sites import Repository, Sites, answer, comment, issue, item, question


@pytest.fixture
def sites(monkeypatch):
    """One page of each kind. The pages themselves come from the stand-in too, which acts as the client's proxy."""
    with Sites() as server:
        monkeypatch.setenv("HTTP_PROXY", server.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        server.questions["stackoverflow.com", 1] = (
            question(),
            [
                answer(11, "<p>Convert them to tuples first.</p>", 3, is_accepted=True),
                answer(12, "<h1>Short answer</h1><p>Lists compare element by element.</p>", 40),
            ],
        )
        repository = server.repositories["acme/tool"] = Repository()
        repository.readme = "# Tool\n\nIt sharpens pencils.\n\n## Install\n\n    pip install tool\n"
        repository.issues[7] = (issue(), [comment(1, "Same here.")], [])
        repository.files["/main/src/tool.py"] = "one = 1\ntwo = 2\nthree = 3\nfour = 4\n"
        server.items[5] = item(5, None, item(6, "Nice work."), type="story", title="Show HN: Tool", points=9)
        yield server


@pytest.fixture
def settings(settings, sites, dns):
    return settings | sites.settings()
