"""Find the limbs of any humanoid skeleton: by the config's mapping, then by names, then by the shape of the tree."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from omniflow.config.mocap import JointRole
from omniflow.conventions import WORD
from omniflow.errors import InputError
from omniflow.motion.bvh import Bvh
from omniflow.motion.rotations import dot, length, rotate, unit

ROLES = (("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle"))
SIDES = ("left", "right")
# For arms and legs: the names of the upper bone, the lower bone and the end. "Leg", "arm" and "shoulder" mean
# different bones in different rigs, so they are left to the shape.
_NAMES = (
    (r"up(per)?arm|arm ?up|humerus|shldr", r"elbow|forearm|lo(w|wer)?arm|armlo|radius|ulna", r"wrist|hand"),
    (r"up(per)?leg|leg ?up|thigh|femur", r"knee|shin|calf|shank|tibia|lo(w|wer)?leg|leglo", r"ankle|foot"),
)
_HELPER = re.compile(r"^(ik|pole)$|twist|roll|target|handle|helper")


@dataclass(frozen=True)
class Anatomy:
    """Indices into `Tree`, whose nodes are the joints and then the end sites."""

    limbs: list[list[int]]  # left arm, right arm, left leg, right leg: the three joints of each
    head: int
    spine: list[int]  # from where the legs part to where the arms part


class Tree:
    """A skeleton with its end sites, in some frames."""

    def __init__(self, bvh: Bvh, frames: slice | np.ndarray) -> None:
        rotations, positions = bvh.posed(frames)
        owners = list(bvh.end_sites)
        offsets = np.array([bvh.end_sites[owner] for owner in owners]).reshape(-1, 3)
        self.name = bvh.name
        self.names = bvh.joint_names + [""] * len(owners)
        self.parents = bvh.parents + owners
        self.offsets = np.r_[bvh.offsets, offsets]
        self.rotations = np.concatenate([rotations, rotations[:, owners]], axis=1)
        self.positions = np.concatenate([positions, positions[:, owners] + rotate(rotations[:, owners], offsets)], 1)

    def distance(self, a: int, b: int) -> float:
        return float(length(self.positions[:, a] - self.positions[:, b]).mean())

    def children(self, node: int) -> list[int]:
        return [child for child, parent in enumerate(self.parents) if parent == node]

    def lineage(self, node: int) -> list[int]:
        """From the root to `node`."""
        nodes = [node]
        while self.parents[nodes[-1]] >= 0:
            nodes.append(self.parents[nodes[-1]])
        return nodes[::-1]

    def fork(self, a: int, b: int) -> int:
        return [x for x, y in zip(self.lineage(a), self.lineage(b), strict=False) if x == y][-1]

    def branch(self, fork: int, node: int) -> list[int]:
        """From below `fork` to `node`."""
        return self.lineage(node)[len(self.lineage(fork)) :]

    def words(self, node: int) -> list[str]:
        name = self.names[node].rsplit(":", 1)[-1]
        return [word.lower() for word in WORD.findall(name)]

    def named(self, pattern: str, nodes: list[int]) -> int | None:
        """The first of `nodes` whose name holds `pattern`, apart from helpers and Blender's `__` links."""
        for node in nodes:
            words = self.words(node)
            helper = self.names[node].startswith("__") or any(map(_HELPER.search, words))
            if not helper and re.search(pattern, "".join(words)):
                return node
        return None

    def side(self, node: int) -> str | None:
        words = self.words(node)
        for side in SIDES:
            if side[0] in words or side in "".join(words):
                return side
        fused = re.fullmatch(r"([lr])(hand|wrist|foot|ankle)", "".join(words))
        return {"l": "left", "r": "right"}[fused[1]] if fused else None


def find_anatomy(tree: Tree, mapping: Mapping[JointRole, str]) -> Anatomy:
    """`mapping` names joints by role. One that this skeleton lacks is passed over, as it may be for another file."""
    names = [name.casefold() for name in tree.names]
    given: dict[str, int] = {
        role: names.index(name.casefold()) for role, name in mapping.items() if name and name.casefold() in names
    }
    reaches = _Reaches(tree)
    limbs = []
    try:
        for kind, chains in enumerate(_chains(tree, reaches, given)):
            for side, chain, other in zip(SIDES, chains, chains[::-1], strict=True):
                limbs.append(_limb(tree, kind, side, chain, other, given))
    except InputError as error:
        strays = [f"'{name}'" for role, name in mapping.items() if role not in given]
        raise InputError(f"{error}" + (f" (it has no {', '.join(strays)})" if strays else "")) from None
    if len({joint for limb in limbs for joint in limb}) < 12:
        raise _missing(tree, "left_wrist", "the arms cannot be told from the legs")
    limbs = _sorted_by_side(tree, limbs, reaches)
    hips, chest = tree.fork(limbs[2][0], limbs[3][0]), tree.fork(limbs[0][0], limbs[1][0])
    spine = [hips, *tree.branch(tree.fork(hips, chest), chest)]
    return Anatomy(limbs, given.get("head", _head(tree, limbs, chest, reaches)), spine)


def _chains(tree: Tree, reaches: "_Reaches", given: dict[str, int]) -> list[list[list[int]]]:
    """For the arms and the legs, left and right: the nodes from where the two part to their tips."""
    pairs: dict[int, list[list[int]]] = {}
    for kind in range(2):
        left, right = (given.get(f"{side}_{ROLES[kind][2]}", _named_end(tree, kind, side)) for side in SIDES)
        if left is not None and right is not None:
            pairs[kind] = [tree.branch(tree.fork(left, right), end) + reaches.chain(end)[1:] for end in (left, right)]
    unnamed = [kind for kind in range(2) if kind not in pairs]
    found = reaches.like_pairs(len(unnamed), {node for pair in pairs.values() for chain in pair for node in chain})
    if len(found) < len(unnamed):
        role = ROLES[unnamed[0]][2]
        has_left = f"left_{role}" in given or _named_end(tree, unnamed[0], "left") is not None
        raise _missing(tree, f"{SIDES[has_left]}_{role}")
    sides = {node: role.split("_")[0] for role, node in given.items()}
    for kind, pair in zip(unnamed, found, strict=True):
        pairs[kind] = sorted(pair, key=lambda chain: -sum(sides.get(node, tree.side(node)) == "left" for node in chain))
    return [pairs[0], pairs[1]]


def _missing(tree: Tree, role: str, cause: str = "neither names nor shape show it") -> InputError:
    return InputError(
        f"{tree.name}: cannot find the {role.replace('_', ' ')}: {cause}. "
        f"Name its joint in the config: mocap.joints.{role}=NAME"
    )


def _named_end(tree: Tree, kind: int, side: str) -> int | None:
    own = [node for node in range(len(tree.names)) if tree.side(node) == side and len(tree.lineage(node)) > 3]
    return tree.named(_NAMES[kind][2], own)


class _Reaches:
    """The longest way down from each node, counting the bone that leads to it."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        bones = np.median(length(tree.positions - tree.positions[:, np.maximum(tree.parents, 0)]), axis=0)
        self.bones, self.lengths, self.next = bones, bones.copy(), np.full(len(bones), -1)
        for node in range(len(bones) - 1, 0, -1):
            parent = tree.parents[node]
            if self.next[parent] < 0 or self.lengths[node] > self.lengths[self.next[parent]]:
                self.lengths[parent], self.next[parent] = bones[parent] + self.lengths[node], node

    def chain(self, node: int) -> list[int]:
        nodes = [node]
        while self.next[nodes[-1]] >= 0:
            nodes.append(int(self.next[nodes[-1]]))
        return nodes

    def like_pairs(self, count: int, taken: set[int]) -> list[list[list[int]]]:
        """Up to `count` of the longest pairs of like branches. Arms, which are shorter, come before legs."""
        tree = self.tree
        free = [node for node in range(1, len(self.lengths)) if node not in taken and tree.parents[node] not in taken]
        best: dict[int, tuple[float, int, int]] = {}
        for a, b in combinations(sorted(free, key=lambda node: -self.lengths[node])[:150], 2):
            if tree.parents[a] == tree.parents[b] and self.lengths[b] > 0.85 * self.lengths[a]:
                chains = self.chain(a), self.chain(b)
                if len(chains[1]) >= 3 and self.lengths[b] > 0.15 * self.lengths[1:].max():
                    # At a pelvis the spine may be as long as a leg, but it is less alike.
                    likeness = (self.lengths[b] / self.lengths[a]) ** 8 * 0.5 ** abs(len(chains[0]) - len(chains[1]))
                    best[tree.parents[a]] = max(
                        best.get(tree.parents[a], (0, 0, 0)), (self.lengths[b] * likeness, a, b)
                    )
        pairs = [[self.chain(a), self.chain(b)] for _, a, b in sorted(best.values(), reverse=True)[:count]]
        return sorted(pairs, key=lambda pair: self.lengths[pair[0][0]] - self.bones[pair[0][0]])


def _limb(tree: Tree, kind: int, side: str, chain: list[int], other: list[int], given: dict[str, int]) -> list[int]:
    """A limb's three joints. By shape they end two long bones that start away from the `other` side's limb."""
    roles = [f"{side}_{role}" for role in ROLES[kind]]
    mapped = [given.get(role) for role in roles]
    for role, joint in zip(roles, mapped, strict=True):
        if joint is not None and joint not in chain:
            raise _missing(tree, role, f"'{tree.names[joint]}' is not part of that limb")
    named = [
        tree.named(name, chain) if joint is None else joint for joint, name in zip(mapped, _NAMES[kind], strict=True)
    ]
    nodes = [node for node in chain if node in named or _is_joint(tree, chain, node)][:16]
    scores = {}
    for root, middle, end in combinations(nodes, 3):
        upper, lower = tree.distance(root, middle), tree.distance(middle, end)
        if min(upper, lower) > 0.4 * max(upper, lower):
            apart = tree.distance(root, other[min(chain.index(root), len(other) - 1)]) / upper
            skipped = 0 if [root, middle, end] == named else nodes.index(end) - nodes.index(root) - 2
            scores[root, middle, end] = upper * lower * 0.4**skipped * np.clip(3 * apart, 0.1, 1)

    def weight(limb: tuple[int, int, int]) -> float:
        """Names count, short of overruling the shape: some tools name each bone after the joint at its far end."""
        return scores[limb] * 1.18 ** sum(joint == name for joint, name in zip(limb, named, strict=True))

    allowed = [limb for limb in scores if all(want in (None, joint) for want, joint in zip(mapped, limb, strict=True))]
    if not allowed:
        raise _missing(tree, roles[1], "the limb has no two bones of like length")
    return list(max(allowed, key=weight))


def _is_joint(tree: Tree, chain: list[int], node: int) -> bool:
    """Not so a twist bone, which lies on a line that never bends, nor the first of two nodes in one place."""
    at = chain.index(node)
    if at == len(chain) - 1:
        return True
    points = tree.positions[:, [tree.parents[node], node, chain[at + 1]]]
    before, after = np.diff(points, axis=1).swapaxes(0, 1)
    if length(after).max() < 1e-6 * max(length(before).max(), 1e-9):
        return at > 0 and tree.distance(node, tree.parents[node]) > 0
    straight = (dot(unit(before), unit(after)) > np.cos(np.radians(1))).all()
    return not (straight and len(chain) > 5 and np.ptp(unit(after), axis=0).max() > 0.2)


def _sorted_by_side(tree: Tree, limbs: list[list[int]], reaches: _Reaches) -> list[list[int]]:
    """Knees and toes show which way is forward, and so which side is left, whatever the names say."""
    points = tree.positions[:, np.array(limbs)]
    shoulders, hips = points[:, 0, 0] - points[:, 1, 0], points[:, 2, 0] - points[:, 3, 0]
    legs = points[:, 2:]
    down = unit(legs[:, :, 2] - legs[:, :, 0])
    forward = np.cross(down, unit(hips)[:, None])
    tips = tree.positions[:, [reaches.chain(limb[2])[-1] for limb in limbs[2:]]]
    ahead = dot(legs[:, :, 1] - legs[:, :, 0], forward) + dot(tips - legs[:, :, 2], forward)
    swap_legs = np.mean(ahead) < -0.02 * tree.distance(limbs[2][0], limbs[2][1])
    swap_arms = swap_legs != (np.mean(dot(shoulders, hips)) < 0)
    return [*(limbs[1::-1] if swap_arms else limbs[:2]), *(limbs[:1:-1] if swap_legs else limbs[2:])]


def _head(tree: Tree, limbs: list[list[int]], chest: int, reaches: _Reaches) -> int:
    """The chest stands in where a skeleton has no neck."""
    arms = {node for limb in limbs for node in tree.lineage(limb[0])}
    stems = [node for fork in tree.lineage(chest)[:-3:-1] for node in tree.children(fork) if node not in arms]
    above = [node for node in range(len(tree.names)) if set(stems) & set(tree.lineage(node))]
    named = tree.named("head", above)
    own = [stem for stem in stems if tree.parents[stem] == chest]
    if named is not None or not own:
        return chest if named is None else named
    chain = [node for node in reaches.chain(max(own, key=lambda stem: reaches.lengths[stem])) if tree.names[node]]
    forks = [node for node in chain if len(tree.children(node)) > 1]  # into eyes and jaw
    return (forks or chain[::-1] or [chest])[0]
