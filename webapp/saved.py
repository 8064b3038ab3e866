"""The answer to a form that a script may have sent."""

from flask import flash, get_flashed_messages, jsonify, redirect, request
from flask.typing import ResponseReturnValue


def saved(message: str, onward: str) -> ResponseReturnValue:
    # An earlier answer that never arrived may have left the same message.
    get_flashed_messages()
    flash(message, "success")
    return jsonify(next=onward) if request.accept_mimetypes.best == "application/json" else redirect(onward, 303)
