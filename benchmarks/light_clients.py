"""Visitors without a browser, so that the load that they make is the server's alone."""

import asyncio
import json
import random
import time
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Page
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from tests import driving

_MOVES = 12


@dataclass(frozen=True)
class Visitor:
    url: str
    cookies: dict[str, str]
    session: str
    release: BackMsg
    """What the browser sent when its slider was let go."""

    @staticmethod
    def taking_over(page: Page, url: str, file: Path) -> "Visitor":
        """A browser uploads the file and moves the slider once. Close it to take over its session."""
        sent, received = [], []

        def listen(socket) -> None:
            socket.on("framesent", lambda frame: sent.append(BackMsg.FromString(frame)))
            socket.on("framereceived", lambda frame: received.append(ForwardMsg.FromString(frame)))

        page.on("websocket", listen)
        page.goto(f"{url}/classification")
        driving.upload(page, file)
        page.locator("tr.mr-marked").wait_for()
        driving.hold_slider(page, 0.3)
        page.mouse.up()
        page.wait_for_timeout(700)
        cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
        session = next(m.new_session.initialize.session_id for m in received if m.HasField("new_session"))
        return Visitor(url, cookies, session, next(m for m in reversed(sent) if m.HasField("rerun_script")))

    async def waits(self, seed: int) -> list[float]:
        """For each release: the milliseconds until the server has sent the whole page."""
        chance, found = random.Random(seed), []
        state = next(w for w in self.release.rerun_script.widget_states.widgets if '"slider"' in w.json_value)
        async with connect(
            f"{self.url.replace('http', 'ws', 1)}/_stcore/stream",
            origin=self.url,
            subprotocols=["streamlit", self.cookies.get("_streamlit_xsrf", "none"), self.session],
            additional_headers={"Cookie": "; ".join(map("=".join, self.cookies.items()))},
            max_size=None,
            proxy=None,
        ) as socket:
            for _ in range(_MOVES):
                await asyncio.sleep(chance.uniform(1, 4))
                value, mark = json.loads(state.json_value), str(chance.random())
                value["said"]["slider"]["id"] = mark
                value["said"]["slider"]["value"]["text"] = f"{chance.uniform(0.1, 0.9):.2g}"  # one of the stops
                state.json_value, start, is_heard = json.dumps(value), time.perf_counter(), False
                await socket.send(self.release.SerializeToString())
                while not ForwardMsg.FromString(frame := await socket.recv()).HasField("script_finished"):
                    is_heard |= mark.encode() in frame
                assert is_heard, "the server did not apply the move"
                found.append(1e3 * (time.perf_counter() - start))
        return found


def waits(visitors: list[Visitor]) -> list[float]:
    async def together() -> list[list[float]]:
        return await asyncio.gather(*(visitor.waits(seed) for seed, visitor in enumerate(visitors)))

    return [wait for own in asyncio.run(together()) for wait in own]
