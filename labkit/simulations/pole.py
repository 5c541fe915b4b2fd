"""A pole hinged on a cart. All that a network can do is to push the cart left or right.

The physics and the constants are those of Barto, Sutton and Anderson (1983), as in Gymnasium's
`CartPole-v1`. A state is four numbers: the cart's place and speed, and the pole's angle and its
speed of turning. The angle is in radians: 0 is upright, and a positive one leans to the right.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from labkit.ga.arguments import Array
from labkit.simulations.policy import Policy, answers

GRAVITY, CART_MASS, POLE_MASS = 9.8, 1.0, 0.1
HALF_POLE = 0.5  # metres from the hinge to the middle of the pole
PUSH = 10.0  # the strongest force, in newtons
TICK = 0.02  # seconds in one time step
RAIL = 2.4  # metres from the middle of the rail to either end
FALLEN = np.radians(12)
BALANCE_STEPS, SWING_STEPS = 500, 250
HANGING = (0.0, 0.0, np.pi, 0.0)

BALANCER = Policy(4, 1)
SWINGER = Policy(5, 8, 1)


@dataclass(frozen=True, eq=False)
class Swings:
    """What each cart did. `height` is that of the pole's tip, averaged over the time steps.

    It is 1 for a pole that is upright and 0 for one that hangs, or whose cart has left the rail.
    With `record=True` there are also `states[step, cart, 4]` and `neurons[step, cart, neuron]`,
    the inputs first. A cart that leaves the rail stays where it left it.
    """

    height: Array
    on_rail: Array
    states: Array | None = None
    neurons: Array | None = None


def step(state: Array, force: Array) -> Array:
    """The states one tick later. `state[4, cart]` has a column, and `force` a value, for each."""
    _, speed, angle, spin = state
    sin, cos, mass = np.sin(angle), np.cos(angle), CART_MASS + POLE_MASS
    lever = POLE_MASS * HALF_POLE / mass
    shove = force / mass + lever * spin * spin * sin
    spin_gain = (GRAVITY * sin - cos * shove) / (4 / 3 * HALF_POLE - lever * cos * cos)
    speed_gain = shove - lever * spin_gain * cos
    return state + TICK * np.array([speed, speed_gain, spin, spin_gain])


def balance(
    weights: ArrayLike, start: ArrayLike = (0, 0, 0.05, 0), *, policy: Policy = BALANCER
) -> Array:
    """Count the steps, up to 500, until each network's pole falls or its cart leaves the rail.

    This is `CartPole-v1`: a network sees the state, and pushes with all its force to the right
    if it fires, or else to the left. `start` is one state for all, or a row for each network.

    >>> balance([[0, 0, 0, 0, 1], [0.1, 0.5, 5, 1, 0]]).tolist()
    [11, 500]
    """
    policy.require(inputs=4, outputs=1)
    layers = policy.layers(weights)
    state = _starts(start, layers[0].shape[-1])
    steps, carts = np.full(state.shape[1], BALANCE_STEPS), np.arange(state.shape[1])
    for count in range(1, BALANCE_STEPS):
        state = step(state, np.where(answers(layers, state)[-1][0] > 0, PUSH, -PUSH))
        over = (abs(state[0]) > RAIL) | (abs(state[2]) > FALLEN)
        if over.any():
            steps[carts[over]] = count
            carts, state, *layers = (part.compress(~over, -1) for part in (carts, state, *layers))
            if not len(carts):
                break
    return steps


def swing_up(
    weights: ArrayLike,
    start: ArrayLike = HANGING,
    *,
    policy: Policy = SWINGER,
    record: bool = False,
) -> Swings:
    """Give each network five seconds with a pole that hangs down.

    Its inputs are the cart's place and speed, the sine and cosine of the angle, and the speed of
    turning, each scaled to about ±1. Its output is the force, as a share of the strongest.

    >>> swing_up(np.zeros(57)).height.round(3).tolist()
    [0.0]
    """
    policy.require(inputs=5, outputs=1)
    layers = policy.layers(weights)
    state = _starts(start, layers[0].shape[-1])
    height, on_rail = np.zeros(state.shape[1]), np.ones(state.shape[1], bool)
    states, neurons = [], []
    for _ in range(SWING_STEPS):
        place, speed, angle, spin = state
        cos = np.cos(angle)
        signals = answers(layers, np.array([place / RAIL, speed / 3, np.sin(angle), cos, spin / 6]))
        height += (1 + cos) * on_rail
        if record:
            states.append(state.T)
            neurons.append(np.concatenate(signals).T)
        state = np.where(on_rail, step(state, PUSH * signals[-1][0]), state)
        on_rail = abs(state[0]) <= RAIL
    recorded = (np.array(states), np.array(neurons)) if record else ()
    return Swings(height / (2 * SWING_STEPS), on_rail, *recorded)


def _starts(start: ArrayLike, carts: int) -> Array:
    states = np.asarray(start, dtype=float)
    if states.shape not in ((4,), (carts, 4)) or not np.isfinite(states).all():
        raise ValueError(
            "start is four numbers (place, speed, angle, speed of turning), or a row of four "
            f"for each of the {carts} networks; got {start!r}."
        )
    return np.broadcast_to(states, (carts, 4)).T.copy()
