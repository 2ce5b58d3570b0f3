"""The server's peak memory over many default games, each played by the solver. Linux only.

Usage: python benchmarks/server_memory.py [GAMES]
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener


def post(address: str, body: dict[str, str]) -> dict[str, object]:
    request = Request(address, json.dumps(body).encode(), {"content-type": "application/json"})
    with build_opener(ProxyHandler({})).open(request) as response:
        reply: dict[str, object] = json.load(response)
    return reply


def main(games: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "boite_noire", "serve", "--port", "0", "--folder", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                address = server.stdout.readline().strip() + "api/games"
                for number in range(1, games + 1):
                    questions = f"{address}/{post(address, {})['id']}/questions"
                    while post(questions, {"ask": "step"})["next"]:
                        pass
                    if number % 50 == 0 or number == games:
                        status = Path(f"/proc/{server.pid}/status").read_text()
                        [peak] = re.findall(r"VmHWM:\s*(\d+)", status)
                        print(f"{number} games: {int(peak) * 1024 // 10**6} MB", flush=True)
            finally:
                server.terminate()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
