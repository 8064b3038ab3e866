"""The application factory."""

from importlib import import_module, resources
from pathlib import Path
from pkgutil import iter_modules

from flask import Flask, Response, send_from_directory

from batrep.webapp import api, pages
from batrep.webapp.access import open_route
from batrep.webapp.errors import register_errors
from batrep.webapp.navigation import navigation
from batrep.webapp.security import secure
from batrep.webapp.settings import Settings

TEMPLATES = Path(str(resources.files("batrep.templates")))
_A_WEEK = 7 * 24 * 3600


def create_app(settings: Settings | None = None) -> Flask:
    """The WSGI application, on the store that the settings or else the environment name."""
    settings = settings or Settings.from_environment()
    journal = settings.open_journal()
    app = Flask(__name__, template_folder=TEMPLATES, instance_path=str(settings.data.resolve()))
    app.extensions.update({"batrep.settings": settings, "batrep.journal": journal})
    app.json.sort_keys = app.json.ensure_ascii = False  # type: ignore[attr-defined]
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    secure(app, settings, journal)
    register_errors(app)
    app.context_processor(navigation)

    app.register_blueprint(api.blueprint)
    for module in iter_modules(pages.__path__):
        app.register_blueprint(import_module(f"{pages.__name__}.{module.name}").blueprint)

    @app.get("/fonts/<filename>")
    @open_route
    def fonts(filename: str) -> Response:
        return send_from_directory(TEMPLATES / "report" / "fonts", filename, max_age=_A_WEEK)

    return app
