"""The `download-model` command."""

import click

from internet_search.model.files import ModelError, ModelSource


def ensure_model(setting: str | None) -> None:
    """Download the model that PASSAGE_MODEL names, unless a working copy is there already, and check that it loads."""
    model = ModelSource(setting)
    if model.is_off:
        raise click.ClickException("INTERNET_SEARCH_PASSAGE_MODEL is off, so there is no model to download.")
    try:
        files = model.local_files() or model.download(show_progress=True)
        try:
            model.load(files)
        except ModelError:
            if model.is_folder():
                raise
            files = model.download(show_progress=True, again=True)
            model.load(files)
    except ModelError as error:
        raise click.ClickException(f"The passage model {error}.") from None
    click.echo(f"The passage model {model.name} is ready: {files.model}")
