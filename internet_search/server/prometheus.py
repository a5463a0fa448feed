"""The figures at `/metrics`."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from internet_search.server.service import Service
from internet_search.tools.definitions import Json

_SECONDS_BUCKETS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 25)


def registry_for(service: Service) -> CollectorRegistry:
    registry = CollectorRegistry()
    labels = ("tool", "status", "error_type", "cached")
    calls = Counter("internet_search_tool_calls", "Tool calls that have ended.", labels, registry=registry)
    durations = Histogram(
        "internet_search_tool_call_seconds",
        "How long calls took.",
        ["tool"],
        buckets=_SECONDS_BUCKETS,
        registry=registry,
    )
    in_flight = Gauge("internet_search_tool_calls_in_flight", "Tool calls under way.", registry=registry)
    in_flight.set_function(lambda: service.calls_in_flight)

    def observe(line: Json) -> None:
        output = line["output"]
        calls.labels(line["tool"], line["status"], output["error_type"] or "", str(output["cached"]).lower()).inc()
        durations.labels(line["tool"]).observe(line["duration_ms"] / 1000)

    service.observers.append(observe)
    registry.register(_Engines(service))
    ProcessCollector(registry=registry)
    return registry


class _Engines(Collector):
    def __init__(self, service: Service) -> None:
        self._service = service

    def collect(self) -> Iterator[Metric]:
        requests = CounterMetricFamily("internet_search_engine_requests", "Requests sent.", labels=["engine"])
        errors = CounterMetricFamily("internet_search_engine_errors", "Tries that failed.", labels=["engine"])
        latency = GaugeMetricFamily("internet_search_engine_p95_seconds", "Of recent requests.", labels=["engine"])
        for engine, figures in self._service.client().stats()["engines"].items():
            requests.add_metric([engine], figures["requests"])
            errors.add_metric([engine], figures["errors"])
            latency.add_metric([engine], figures["p95_ms"] / 1000)
        yield from (requests, errors, latency)
