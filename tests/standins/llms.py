"""The OpenAI and Anthropic APIs, with a model that makes three mistakes and one good tool call, and then answers."""

import json

from tests.standins.web import Answer, WebServer

FINAL_ANSWER = "Call its cancel method."
_CALLS = [
    ("search_internet", '{"query": "cancel a task"'),
    ("browse", "{}"),
    ("search_internet", '{"query": "cancel a task", "max_results": 500}'),
    ("research", '{"question": "How do I cancel an asyncio task?"}'),
]


class Llms(WebServer):
    def environment(self):
        keys = dict.fromkeys(["OPENAI_API_KEY", "ANTHROPIC_API_KEY"], "stand-in")
        return keys | {"OPENAI_BASE_URL": f"{self.url}/v1", "ANTHROPIC_BASE_URL": self.url}

    def answer(self, seen):
        reply = {"/v1/chat/completions": _openai, "/v1/messages": _anthropic}[seen.path]
        body = reply(is_first_turn=len(seen.params["messages"]) == 1)
        return Answer({"id": "1", "model": seen.params["model"], **body}, content_type="application/json")


def _openai(is_first_turn):
    calls = [
        {"id": str(number), "type": "function", "function": {"name": name, "arguments": arguments}}
        for number, (name, arguments) in enumerate(_CALLS)
    ]
    message = {"content": None, "tool_calls": calls} if is_first_turn else {"content": FINAL_ANSWER}
    choice = {"index": 0, "finish_reason": "tool_calls" if is_first_turn else "stop"}
    return {"object": "chat.completion", "choices": [choice | {"message": {"role": "assistant", **message}}]}


def _anthropic(is_first_turn):
    """This API parses the arguments itself, so it never passes on malformed JSON."""
    calls = [
        {"id": str(number), "type": "tool_use", "name": name, "input": json.loads(arguments)}
        for number, (name, arguments) in enumerate(_CALLS[1:])
    ]
    return {
        "type": "message",
        "role": "assistant",
        "content": calls if is_first_turn else [{"type": "text", "text": FINAL_ANSWER}],
        "stop_reason": "tool_use" if is_first_turn else "end_turn",
    }
