"""The camera's picture of the table, and photos that are uploaded to be judged."""

from flask import Blueprint, Response

from webui.bodies import MAX_PHOTO_BYTES, body, call, upload
from webui.needs import Json, Judgement, Pictures
from webui.views import game_json


def jpeg(picture: bytes | None) -> Response:
    return Response(picture, mimetype="image/jpeg") if picture else Response(status=204)


def _json(judged: Judgement) -> Json:
    return {**judged._asdict(), "game": game_json(judged.game)}


def routes(pictures: Pictures) -> Blueprint:
    api = Blueprint("pictures", __name__, url_prefix="/api")

    @api.get("/camera.jpg")
    def camera() -> Response:
        return jpeg(pictures.table())

    @api.post("/judge")
    def judge() -> Json:
        return _json(pictures.judge(upload(MAX_PHOTO_BYTES)))

    @api.post("/judge/correct")
    def correct() -> Json:
        return _json(call(pictures.correct_photo, body()))

    @api.post("/judge/start")
    def start() -> Json:
        call(pictures.start_from_photo, body())
        return {}

    return api
