"""Drawing a board, and sharing it as a file. Nothing here changes the box."""

from flask import Blueprint, Response

from companion.game import AnyGame, Option
from companion.games import plan_file, registry
from companion.storage.files import decode_text
from companion.table import BadInput
from webui.bodies import body, upload
from webui.drawing import art_json, scene_json
from webui.needs import Json


def routes() -> Blueprint:
    api = Blueprint("plans", __name__, url_prefix="/api/plans")

    @api.get("/<name>")
    def offered(name: str) -> Json:
        game = registry.create(name)
        plans = [
            {"name": words, "options": dict(options), **_drawing(registry.create(name, options))}
            for words, options in game.equipment.plans().items()
        ]
        return {"plans": plans, "rules": [_rule(game, o) for o in plan_file.open_rules(game)]}

    @api.post("/<name>/check")
    def check(name: str) -> Json:
        """A refusal is an ordinary answer, since a drawing passes through many."""
        kind, options = registry.game_class(name), body()
        try:
            return {"refusal": "", **_drawing(kind(options))}
        except BadInput as error:
            return {"refusal": str(error)}

    @api.post("/<name>/export")
    def export(name: str) -> Response:
        return Response(plan_file.write(registry.create(name, body())), mimetype="application/json")

    @api.post("/import")
    def take_in() -> Json:
        game = plan_file.read(decode_text(upload(plan_file.MAX_BYTES), "the plan file"))
        return {"game": game.name, "options": dict(game.options)}

    return api


def _drawing(game: AnyGame) -> Json:
    return {"scene": scene_json(game), "layout": game.layout(game.opening())}


def _rule(game: AnyGame, option: Option) -> Json:
    answers = [
        {"value": value, "words": words, **art_json(game.equipment.picture(option.name, value))}
        for value, words in option.answers
    ]
    return {
        "name": option.name,
        "question": option.question,
        "default": option.default,
        "answers": answers,
    }
