"""Frames as JPEGs of a size that suits a page."""

import cv2

from companion.table import Zone
from vision.geometry import Picture, canvas_size
from vision.lesson import Corners, outer_places, outline
from vision.photos import Frame, encode_jpeg

PAGE_PIXELS = 720
"""The longer side: sharp on a phone, and some 50 kB."""

PAGE_QUALITY = 75

CELL_PIXELS = 96


def thumbnail(frame: Frame) -> bytes:
    height, width = frame.shape[:2]
    if (scale := PAGE_PIXELS / max(width, height)) < 1:
        size = max(round(width * scale), 1), max(round(height * scale), 1)
        frame = cv2.resize(frame, size, interpolation=cv2.INTER_AREA)
    return encode_jpeg(frame, PAGE_QUALITY)


def flattened(frame: Frame, zone: Zone, corners: Corners) -> bytes:
    """One zone seen square-on, out to half a cell beyond its outermost centres."""
    size = canvas_size(outer_places(zone)[2], CELL_PIXELS)
    return thumbnail(Picture(frame).view(outline(zone, corners), size, CELL_PIXELS))
