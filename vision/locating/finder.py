"""Finds each zone in a frame: where it last was, or else wherever it has gone."""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import islice
from typing import NamedTuple

import numpy as np

from companion.table import Mount, Zone
from vision.cells.sheets import Plate, cells_apart
from vision.geometry import Picture, Pose, Size, invert, move, resized, through, turn_of
from vision.locating.candidates import CHANCE, Proposer
from vision.locating.landmarks import AXLE_PLAY, FAINT, Fix, Landmark
from vision.locating.loose import find_loose, squared
from vision.locating.matching import Match
from vision.locating.orientation import Compass, North
from vision.locating.symmetry import Way

_PLAY = 12
"""Degrees off square at which a turntable may stop, and a little to spare."""

_FEW_CELLS = 4
"""A fixed zone with fewer cells can be hidden by its own pieces, so it follows the others."""

_PLAIN, _CREDIBLE = 1.1, 0.8
"""The likenesses of the whole board and of its worst zone, added: to end a search, and to count."""

_LIKELY_SCENE = 0.35
"""Below this likeness the board is not there, not even under a hand."""

_FOUR_SIDES = 0.3
"""What it is worth that all the sides of a lone grid fit, since a crowd lowers both likenesses."""

_STRONG = 0.42
"""A zone's likeness that no false place has been seen to reach."""

_ADRIFT = 0.7
"""Cells by which one of the board's parts may lie off its place among the others."""

_CLOSER_LOOKS = 7
"""Places that a search verifies before it gives up."""

_PROMISING = 0.58
"""A likeness of the whole board that a wrong place seldom has."""

_WORSE = 0.12
"""A place that is this much less like the board than another is not worth a closer look."""

_UNMOVED = 0.1
"""Cells within which two fixes of a zone are the same place."""


class Survey(NamedTuple):
    camera: Pose | None
    """From the lesson's pixels to the frame's. None when the table was not found."""
    fixes: Mapping[str, Fix]
    """The zones that were found."""
    north: North = North.UNKNOWN
    plain: bool = True
    """False for the best of a search that found nothing convincing."""

    def of(self, names: Set[str]) -> "Survey":
        """With only these zones."""
        return self._replace(fixes={name: self.fixes[name] for name in self.fixes.keys() & names})

    def moved(self, motion: Pose) -> "Survey":
        """Once the picture has moved so."""
        fixes = {
            name: f._replace(pose=motion @ f.pose, others=()) for name, f in self.fixes.items()
        }
        return Survey(None if self.camera is None else motion @ self.camera, fixes, self.north)


NOWHERE = Survey(None, {})


def precedence(zone: Zone) -> tuple[bool, int]:
    """Sorts first the zone that says most of the table's plane."""
    return zone.mount is Mount.LOOSE, -len(zone.cells)


def _best_score(survey: Survey) -> float:
    return max((fix.score for fix in survey.fixes.values()), default=0)


def _turns(mark: Landmark) -> bool:
    return mark.zone.mount is Mount.TURNTABLE


class Finder:
    def __init__(self, plates: Sequence[Plate], size: Size, rough: bool = False) -> None:
        """`size` is that of the lesson's first photo. `rough` plates may have their poses askew."""
        zones = [plate.zone for plate in plates]
        framed = any(z.mount is Mount.FIXED and len(z.cells) >= _FEW_CELLS for z in zones)
        self.marks = {
            zone.name: Landmark(plate, framed and not rough and zone.mount is Mount.TURNTABLE)
            for zone, plate in zip(zones, plates, strict=True)
        }
        self.size = size
        marks = sorted(self.marks.values(), key=lambda mark: precedence(mark.zone))
        self._loose = [mark for mark in marks if mark.zone.mount is Mount.LOOSE]
        self._board = [mark for mark in marks if mark not in self._loose]
        self._anchors = [m for m in self._board if len(m.zone.cells) >= _FEW_CELLS] or self._board
        self._hurried = len(self._anchors) > 1 and not rough
        """Zones that bear one another out need not be fitted so closely."""
        self._plane = marks[0].plate.pose
        self.compass = Compass(self._anchors or marks, self._loose, size)
        self.turns = [way for way in self.compass.ways if not way.mirrored]
        """The ways round that the board may lie, the first being the way that it was found."""
        self._proposer = Proposer(self._board or marks, self._loose, len(self.turns))

    def find(
        self,
        picture: Picture,
        last: Survey = NOWHERE,
        quiet: Set[str] = frozenset(),
        search: bool = True,
    ) -> Survey:
        """`last` is from an earlier frame, and the `quiet` zones have not changed since.

        Without `search`, which is slow, a board that has gone further than a knock is not found.
        """
        guess = resized(self.size, picture.size) if last.camera is None else last.camera
        if not self._board:
            return self._with_the_rest(picture, Survey(guess, {}, North.SEEN), last.fixes, quiet)
        survey = self._find_board(picture, guess, last.fixes, quiet, search)
        if survey.camera is None or not survey.fixes:
            return survey
        known = last.camera is not None and last.north is not North.UNKNOWN
        followed = known and self.compass.follows(survey.camera, guess)
        survey = self._with_the_rest(picture, survey, last.fixes, quiet)
        fixed = {mark.zone.name for mark in self._anchors if mark.zone.mount is Mount.FIXED}
        if followed and (last.north is North.TOLD or fixed & quiet):
            return survey._replace(north=last.north)
        assert survey.camera is not None
        way, north = self.compass.decide(
            picture, survey.camera, survey.fixes, guess if known else None
        )
        if way:
            return self.settled(picture, self.turned(survey, self.compass.ways[way], north))
        return survey._replace(north=last.north if followed and north is North.SEEN else north)

    def turned(self, survey: Survey, way: Way, north: North) -> Survey:
        """Roughly where the zones are, if the board really lies that way round."""
        assert survey.camera is not None
        fixes = {
            name: Fix(survey.fixes[other].pose @ turn)
            for name, (other, turn) in way.onto.items()
            if other in survey.fixes
        }
        camera = self._camera_from(fixes, survey.camera @ way.change)
        for mark in self._loose:
            if (fix := survey.fixes.get(mark.zone.name)) and not way.mirrored:
                fixes[mark.zone.name] = squared(mark, fix, camera)
        return Survey(camera, fixes, north, survey.plain)

    def settled(self, picture: Picture, rough: Survey) -> Survey:
        """Exactly where the zones are, the same way round."""
        assert rough.camera is not None
        fixes = {}
        for mark in (mark for mark in self._anchors if mark.zone.name in rough.fixes):
            near = rough.fixes[mark.zone.name]
            if (fix := mark.at(picture, near.pose)) or mark.zone.mount is Mount.FIXED:
                fixes[mark.zone.name] = fix or near
        survey = self._complete(picture, rough.camera, fixes)._replace(
            north=rough.north, plain=rough.plain
        )
        return self._with_the_rest(picture, survey, rough.fixes, rough.fixes.keys())

    def tapped(self, poses: Mapping[str, Pose], last: Survey) -> Survey:
        """A survey to start from, given where some zones are said to be."""
        fixes = {name: Fix(pose) for name, pose in poses.items()}
        camera, north = last.camera, last.north
        for mark in reversed(self._board):
            if mark.zone.name in poses:
                camera, north = poses[mark.zone.name] @ invert(mark.plate.pose), North.TOLD
        if camera is not None:
            camera = self._camera_from(fixes, camera)
        return Survey(camera, fixes, north)

    def is_whole(self, survey: Survey) -> bool:
        """Whether it has all of the board."""
        return all(mark.zone.name in survey.fixes for mark in self._anchors)

    def unmoved(self, first: Survey, second: Survey, within: float = _UNMOVED) -> bool:
        before, after = first.fixes, second.fixes
        return before.keys() == after.keys() and all(
            cells_apart(self.marks[name].zone, before[name].pose, fix.pose) < within
            for name, fix in after.items()
        )

    def off_square(self, camera: Pose, pose: Pose) -> float:
        """The degrees by which a zone is turned from the table's own grid."""
        return (turn_of(invert(camera @ self._plane) @ pose) + 45) % 90 - 45

    def _with_the_rest(
        self, picture: Picture, board: Survey, known: Mapping[str, Fix], quiet: Set[str]
    ) -> Survey:
        """Adds the small zones, which follow the anchors, and the loose ones."""
        assert board.camera is not None
        fixes = dict(board.fixes)
        for mark in self._board:
            pose = board.camera @ mark.plate.pose
            if mark not in self._anchors and fixes and mark.in_view(picture, pose):
                fixes[mark.zone.name] = Fix(pose)
        cameras = [board.camera @ way.change for way in self.turns]
        found = [
            (mark, fixes[name].pose if name in fixes else board.camera @ mark.plate.pose)
            for name, mark in self.marks.items()
            if mark in self._board
        ]
        for mark in self._loose:
            fix = known.get(mark.zone.name)
            if mark.zone.name not in quiet:
                fix = find_loose(picture, mark, cameras, found, fix.pose if fix else None)
            if fix:
                fixes[mark.zone.name] = squared(mark, fix, board.camera)
        return board._replace(fixes=fixes)

    def _find_board(
        self, picture: Picture, guess: Pose, known: Mapping[str, Fix], quiet: Set[str], search: bool
    ) -> Survey:
        """The anchors, any way round."""
        near, steady = self._where_they_were(picture, guess, known, quiet)
        partly = NOWHERE
        if steady:
            partly = self._complete(picture, guess, steady)
            if quiet & steady.keys() or self._is_borne_out(picture, partly):
                return partly
        score, camera = self._proposer.nearby(picture, guess)
        knocked = self._complete(picture, camera, {}) if score > CHANCE else NOWHERE
        credible = self._merit(picture, score, knocked) > _CREDIBLE
        if credible and _best_score(knocked) > _STRONG:
            return knocked
        found = self._search(picture) if search else NOWHERE
        if credible and _best_score(found) < _best_score(knocked):
            return knocked._replace(plain=False)
        if found.fixes:
            return found
        if len(near) == len(self._anchors) > 1:
            return Survey(self._camera_from(near, guess), near)
        if len(knocked.fixes) > 1 and self._is_borne_out(picture, knocked):
            return knocked
        hidden = self._proposer.likeness(picture, guess) > _LIKELY_SCENE and any(
            mark.shows_at(picture, guess @ mark.plate.pose) for mark in self._anchors
        )
        return Survey(guess, partly.fixes if len(self._anchors) > 1 else {}) if hidden else NOWHERE

    def _is_borne_out(self, picture: Picture, survey: Survey) -> bool:
        """Zones bear one another out. A lone grid may fit most of itself though it has slipped."""
        if len(self._anchors) == len(survey.fixes) == 1:
            return self._anchors[0].ends_at(picture, *(fix.pose for fix in survey.fixes.values()))
        likeness = sum(fix.score for fix in survey.fixes.values()) / len(self._anchors)
        return 2 * len(survey.fixes) > len(self._anchors) and likeness > FAINT

    def _is_in_one_piece(self, survey: Survey) -> bool:
        """Whether the zones lie as they did to one another."""
        assert survey.camera is not None
        for name, fix in survey.fixes.items():
            zone, home = self.marks[name].zone, survey.camera @ self.marks[name].plate.pose
            if zone.mount is Mount.TURNTABLE:
                home = home @ move(degrees=turn_of(invert(home) @ fix.pose))
            if cells_apart(zone, fix.pose, home) > _ADRIFT:
                return False
        return True

    def _merit(self, picture: Picture, score: float, survey: Survey) -> float:
        """Of a place where the whole board has that likeness. A zone that is missing has none."""
        scores = [fix.score for fix in survey.fixes.values()]
        if not (self._is_borne_out(picture, survey) and self._is_in_one_piece(survey)):
            return 0
        if len(self._anchors) == 1:
            score += _FOUR_SIDES
        return score + min(scores) * (len(scores) == len(self._anchors))

    def _best_first(self, picture: Picture) -> Iterator[Match]:
        """A promising place comes as soon as it is found, and the rest once all are known."""
        promising, rest = _PROMISING - _FOUR_SIDES * (len(self._anchors) == 1), []
        for match in self._proposer.anywhere(picture):
            if match.score > promising:
                yield match
            else:
                rest.append(match)
        yield from sorted(rest, key=lambda match: -match.score)

    def _search(self, picture: Picture) -> Survey:
        best, best_merit, top = NOWHERE, 0.0, 0.0
        for score, found in islice(self._best_first(picture), _CLOSER_LOOKS):
            if score < max(CHANCE, top - _WORSE):
                continue
            top, cameras = max(top, score), [found @ way.change for way in self.turns]
            cameras.sort(key=lambda camera: -self._proposer.likeness(picture, camera))
            surveys = (self._complete(picture, camera, {}) for camera in cameras[:3])
            survey = next(surveys)
            if not survey.fixes and len(self._anchors) == 1:  # its lines may differ by way
                survey = next((other for other in surveys if other.fixes), survey)
            if (merit := self._merit(picture, score, survey)) > best_merit:
                best, best_merit = survey, merit
            if merit > _PLAIN and _best_score(best) > _STRONG:
                return best
        best = best._replace(plain=False)
        whole = len(best.fixes) == len(self._anchors)
        return best if best_merit > _CREDIBLE - (0 if whole else _LIKELY_SCENE / 2) else NOWHERE

    def _where_they_were(
        self, picture: Picture, camera: Pose, known: Mapping[str, Fix], quiet: Set[str]
    ) -> tuple[dict[str, Fix], dict[str, Fix]]:
        """The anchors that are near their old places, and those to keep if the camera is steady."""
        near: dict[str, Fix] = {}
        moved = set()
        for tried, mark in enumerate(sorted(self._anchors, key=_turns)):
            name, home = mark.zone.name, camera @ mark.plate.pose
            turns = _turns(mark)
            fix = known.get(name)
            if name not in quiet:
                pose = fix.pose if fix else home
                still = mark.snapped(picture, pose) if self._hurried else None
                fix = still or (mark.at(picture, pose, 2) if fix or not turns else None)
            if turns and not fix:
                fix = mark.near(picture, home, AXLE_PLAY, _PLAY)
            if fix:
                near[name] = fix
                if not turns and cells_apart(mark.zone, fix.pose, home) > 2 * _UNMOVED:
                    moved.add(name)
            elif tried and not near:
                break
        kept = {name: fix for name, fix in near.items() if name not in moved}
        witness = any(self.marks[name].zone.mount is Mount.FIXED for name in kept)
        return near, kept if witness or len(kept) == len(self._anchors) else {}

    def _complete(self, picture: Picture, camera: Pose, found: Mapping[str, Fix]) -> Survey:
        """Looks for each anchor that is not yet `found`, round where this camera would see it."""
        fixes = dict(found)
        for mark in sorted(self._anchors, key=_turns):
            if mark.zone.name in fixes:
                continue
            turns = _turns(mark)
            pose = self._camera_from(fixes, camera) @ mark.plate.pose
            fix = mark.snapped(picture, pose) if self._hurried else None
            fix = (
                fix
                or mark.near(picture, pose, 0.8, _PLAY if turns else 4)
                or mark.at(picture, pose)
            )
            if turns and not fix and len(fixes) == len(self._anchors) - 1:
                fix = mark.near_any_way(picture, pose, _PLAY, pinned=len(fixes) > 1)
            if fix:
                fixes[mark.zone.name] = fix
        camera = self._camera_from(fixes, camera)
        for mark in filter(_turns, self._anchors):
            fix = fixes.get(name := mark.zone.name)
            if len(fixes.keys() | {name}) == len(self._anchors) and (not fix or fix.score < FAINT):
                turned = mark.between_quarters(picture, camera @ mark.plate.pose, _PLAY)
                if turned and turned.score > FAINT:
                    fixes[name] = turned
        for mark in self._anchors if len(fixes) > 1 else ():
            if mark.zone.name not in fixes:
                play = _PLAY if _turns(mark) else 0
                if fix := mark.pinned_near(picture, camera @ mark.plate.pose, play):
                    fixes[mark.zone.name] = fix
        return Survey(camera, fixes)

    def _camera_from(self, fixes: Mapping[str, Fix], guess: Pose) -> Pose:
        fixed = [self.marks[name] for name in fixes if self.marks[name].zone.mount is Mount.FIXED]
        if not fixed:
            return guess
        before = np.vstack([mark.corners(mark.plate.pose) for mark in fixed])
        after = np.vstack([mark.corners(fixes[mark.zone.name].pose) for mark in fixed])
        if self._anchors[0] in fixed or len(fixed) > 1:
            return through(before, after)
        return guess  # one small zone says too little of the rest of the table
