"""The one client of OpenAI's Chat Completions API."""

import json
from collections.abc import Mapping
from urllib.parse import urlsplit

from qetriage.asking.completions import Completion, read_completion
from qetriage.asking.connection import Connection
from qetriage.asking.settings import AskingSettings


class ChatClient:
    """Asks for temperature 0 and for JSON by `schema`, and settles for less where the server refuses."""

    def __init__(self, settings: AskingSettings, schema: Mapping[str, object] | None = None) -> None:
        self._settings = settings
        parts = urlsplit(settings.url or "")
        path = parts.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        url = parts._replace(path=path, fragment="").geturl()
        self._connection = Connection(url, settings)
        # Kept answers are found by this list, so it must not change.
        self.identity = ["chat", url, settings.model, settings.instructions, settings.temperature]
        # Left to itself a server samples, Ollama at 1.0.
        self._sampling = {"temperature": settings.temperature or 0}
        self._forms: list[dict[str, object]] = [{}]  # best first; only one once the server has taken it
        if schema:
            strict = {"name": "answer", "strict": True, "schema": schema}
            self._forms[:0] = (
                {"response_format": {"type": "json_schema", "json_schema": strict}},
                {"response_format": {"type": "json_object"}},
            )

    async def complete(self, prompt: str, text: str) -> Completion:
        messages = [
            {"role": "system", "content": f"{prompt} {self._settings.instructions}".strip()},
            {"role": "user", "content": text},
        ]
        form, *plainer = self._forms
        while True:
            request = {"model": self._settings.model, "messages": messages, **self._sampling, **form}
            response = await self._connection.post(json.dumps(request).encode("ascii"))
            if response.status == 200:
                self._forms = [form]
                return read_completion(response.body)
            if response.fault_of_the_text or not (response.status in (400, 422) or response.blames_the_form):
                raise response.refusal()
            is_ours = "temperature" in request and self._settings.temperature is None
            blames_temperature = is_ours and b"temperature" in response.body.lower()
            if plainer and (response.blames_the_form or not blames_temperature):
                form, *plainer = plainer
            elif blames_temperature:  # as reasoning models do
                self._sampling = {}
            else:
                raise response.refusal()

    async def aclose(self) -> None:
        await self._connection.aclose()
