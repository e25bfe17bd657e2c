from tests.serve.stage import message_of, serving

GAME, OTHER = "https://game.example", "https://other.example"
ALLOWED = "access-control-allow-origin"


def preflight(client, origin):
    asking = {
        "Origin": origin,
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,content-type,x-client",
    }
    return client.options("/guide", headers=asking)


def test_no_page_may_read_a_reply_unless_its_origin_is_allowed(client):
    reply = client.get("/characters", headers={"Origin": "http://localhost:3000"})
    assert ALLOWED not in reply.headers
    assert "--allow-origin" in message_of(preflight(client, GAME), 403)


def test_an_allowed_origin_lifts_no_other_check(folder):
    with serving(folder, origins=[GAME]) as client:
        assert preflight(client, GAME).headers[ALLOWED] == GAME
        reply = client.get("/characters", headers={"Origin": GAME})
        assert reply.is_success and reply.headers[ALLOWED] == GAME
        for origin in OTHER, f"{GAME}.other.example", f"{GAME}:8443", "null":
            assert ALLOWED not in preflight(client, origin).headers
            reply = client.get("/characters", headers={"Origin": origin})
            assert "Origin" in message_of(reply, 403) and ALLOWED not in reply.headers
        foreign = {"Origin": GAME, "Host": "game.example"}
        assert "Host" in message_of(client.get("/characters", headers=foreign), 403)


def test_a_page_needs_the_token_and_can_read_that_it_does(folder):
    with serving(folder, token="secret", origins=[GAME]) as client:
        asked = preflight(client, GAME)
        assert asked.is_success
        assert "authorization" in asked.headers["access-control-allow-headers"]
        reply = client.get("/characters", headers={"Origin": GAME})
        assert reply.status_code == 401 and reply.headers[ALLOWED] == GAME
        client.headers["Authorization"] = "Bearer secret"
        assert client.get("/characters", headers={"Origin": GAME}).is_success
        assert ALLOWED not in preflight(client, OTHER).headers
