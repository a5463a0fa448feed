import pytest
from click.testing import CliRunner

from internet_search.cli.main import main
from tests.standins.processes import environment


@pytest.fixture
def run(settings, restored_logging):
    return lambda *arguments, stdin=None, **changes: CliRunner().invoke(
        main, arguments, input=stdin, env=environment(settings | changes), catch_exceptions=False
    )
