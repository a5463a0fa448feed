"""Loads the backends that `config/engine_registry.py` names, each on first use."""

from importlib import import_module

from internet_search.config.engine_registry import ENGINES
from internet_search.config.settings import Settings
from internet_search.engines.base import Backend


def load_backend(name: str, settings: Settings) -> Backend:
    backend: type[Backend] = getattr(import_module(f"internet_search.engines.{name}"), ENGINES[name].class_name)
    own = settings.of_engine(name)
    return backend(own.url, own.api_key, settings.user_agent, settings.contact)
