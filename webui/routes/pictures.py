"""The camera's picture of the table, and photos that are uploaded to be judged."""

from flask import Blueprint, Response

from webui.bodies import MAX_PHOTO_BYTES, body, call, upload
from webui.needs import Json, Pictures
from webui.views import game_json


def jpeg(picture: bytes | None) -> Response:
    return Response(picture, mimetype="image/jpeg") if picture else Response(status=204)


def routes(pictures: Pictures) -> Blueprint:
    api = Blueprint("pictures", __name__, url_prefix="/api")

    @api.get("/camera.jpg")
    def camera() -> Response:
        return jpeg(pictures.table())

    @api.post("/judge")
    def judge() -> Json:
        judged = pictures.judge(upload(MAX_PHOTO_BYTES))
        return {**judged._asdict(), "game": game_json(judged.game)}

    @api.post("/judge/start")
    def start() -> Json:
        call(pictures.start_from_photo, body())
        return {}

    return api
