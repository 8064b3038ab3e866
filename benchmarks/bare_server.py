"""The baseline for an entry: a Flask route under waitress that commits one row as durably as batrep does."""

import sqlite3
import sys

from flask import Flask, request
from waitress.server import create_server

if __name__ == "__main__":
    database = sqlite3.connect(sys.argv[1], check_same_thread=False)
    database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE rows (body BLOB)")
    app = Flask(__name__)

    @app.post("/")
    def add() -> dict[str, int | None]:
        with database:
            return {"row": database.execute("INSERT INTO rows VALUES (?)", (request.get_data(),)).lastrowid}

    server = create_server(app, host="127.0.0.1", port=int(sys.argv[2]))
    print("listening", flush=True)
    server.run()
