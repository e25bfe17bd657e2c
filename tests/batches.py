"""The other side of `--batch`: reading requests, and writing replies."""

import json

WAITING = 3


def waiting_in(folder):
    """Return the body of each request that waits, by its custom_id."""
    rows = list(map(json.loads, (folder / "requests.jsonl").read_bytes().splitlines()))
    bodies = {row["custom_id"]: row["body"] for row in rows}
    assert len(bodies) == len(rows), "The Batch API refuses a repeated custom_id."
    return bodies


def plain_row(name, reply):
    return {"custom_id": name, "content": reply}


def api_row(name, reply, finish_reason="stop"):
    """Return a row of the Batch API's output."""
    content = reply if isinstance(reply, str) else json.dumps(reply)
    choice = {"message": {"content": content}, "finish_reason": finish_reason}
    response = {"status_code": 200, "body": {"choices": [choice]}}
    return {"id": "batch_req_1", "custom_id": name, "response": response, "error": None}


def send(folder, *rows):
    """Write the next replies file. A row that is a str is written as it is."""
    path = folder / f"replies-{len(list(folder.glob('replies*'))) + 1}.jsonl"
    lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def answered(run, folder, script, row=plain_row, most=20):
    """Answer round after round. Return the last run, and each round's requests."""
    rounds = []
    while (last := run()).exit_code == WAITING:
        assert len(rounds) < most, last.stderr
        rounds.append(waiting_in(folder))
        send(folder, *(row(name, script(body)) for name, body in rounds[-1].items()))
    return last, rounds


def by_schema(request):
    """Give a short reply that has the form asked for."""
    if "response_format" not in request:
        return "Very well."
    return _instance(request["response_format"]["json_schema"]["schema"])


def _instance(schema):
    if "enum" in schema:
        return schema["enum"][0]
    if "anyOf" in schema:
        return _instance(schema["anyOf"][0])
    if schema["type"] == "object":
        return {name: _instance(each) for name, each in schema["properties"].items()}
    if schema["type"] == "array":
        return [_instance(schema["items"])]
    return {"string": "So it goes, on most days.", "boolean": True}.get(
        str(schema["type"]), 1
    )
