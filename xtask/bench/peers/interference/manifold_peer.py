"""One Manifold Boolean for each pair whose boxes meet. Placing the parts and finding the pairs are not timed."""

import manifold3d
import numpy as np
import peer

Pair = tuple[int, int]


def main() -> None:
    scene = peer.read()
    parts = [
        manifold3d.Manifold(
            manifold3d.Mesh64(np.array(mesh["positions"], np.float64), np.array(mesh["triangles"], np.uint64))
        )
        for mesh in scene["meshes"]
    ]
    solids = [
        parts[instance["mesh"]].transform(np.array(instance["matrix"]).reshape(4, 4).T[:3].copy())
        for instance in scene["instances"]
    ]
    for solid in solids:
        solid.status()
    boxes = np.array([solid.bounding_box() for solid in solids])
    low, high = boxes[:, :3], boxes[:, 3:]
    pairs = [
        (a, a + 1 + int(later))
        for a in range(len(solids))
        for later in np.flatnonzero(((low[a] <= high[a + 1 :]) & (low[a + 1 :] <= high[a])).all(axis=1))
    ]

    def volumes(pairs: list[Pair]) -> list[tuple[Pair, float]]:
        return [((a, b), (solids[a] ^ solids[b]).volume()) for a, b in pairs]

    seconds, _, found = peer.best_of(lambda: pairs, volumes)
    peer.reply(seconds, [(pair, volume) for pair, volume in found if volume > 1e-6])


main()
