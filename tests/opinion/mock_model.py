"""A language model that finds the errors that a test gives it."""

import json

from tests.helpers.chat_server import completion

BANK, WRONG_BANK = "Sit on the bank of the river.", "Siéntate en el banco del río."
EXPLANATION = "A river's bank is orilla."


def error_at(quote, severity="major", explanation=EXPLANATION):
    return {"quote": quote, "severity": severity, "explanation": explanation}


def finding(*errors):
    return completion(json.dumps({"errors": errors}))


def question(body):
    return json.loads(body["messages"][1]["content"])


def questions(server):
    return [question(request["body"]) for request in server.requests]
