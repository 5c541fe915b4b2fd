"""The companion package of the genetic algorithms course."""

from pathlib import Path

from labkit import lessons, progress

__getattr__ = lessons.module  # a lesson's toy problem, as in `from labkit import moths`


def _keep_the_front_page_current(folder: Path) -> None:
    from labkit.home import front  # most programs never need it

    front.refresh(folder)


progress.watchers.append(_keep_the_front_page_current)
