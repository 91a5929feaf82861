"""The ADMM of `mvsc_toolbox.models` in plain NumPy, as a researcher would write it.

It shares no code with the toolbox. The tests compare with it, and the benchmarks time it. Views are
d x N and Z is V x N x N.
"""

import numpy as np
from scipy.linalg import solve_sylvester


def admm(
    X,
    penalties,
    error,
    smooth=(),
    *,
    mu=1e-5,
    rho=1e-4,
    growth=2,
    passes=30,
    A=None,
    interleaved=False,
    history=None,
):
    """Make so many passes; return Z and the stacked E. A list `history` gets RE and ME.

    `penalties` and `error` are pairs of a weight and prox(point, tau). `smooth` are pairs of a
    weight and term(v, Z, previous Z), which returns the K and C of the gradient Z_v K + C.
    """
    A = X if A is None else A
    V, n, N = len(X), A[0].shape[1], X[0].shape[1]
    Z, rhos = np.zeros((V, n, N)), np.broadcast_to(rho, len(penalties))
    G, W = ([np.zeros_like(Z) for _ in penalties] for _ in range(2))
    E, Y, R = [0 * x for x in X], [0 * x for x in X], list(X)
    grams = [a.T @ a for a in A]
    for _ in range(passes):
        previous = Z.copy()
        for v in range(V):
            left = rhos.sum() * np.eye(n) + mu * grams[v]
            right = A[v].T @ (mu * (X[v] - E[v]) + Y[v])
            right += sum(r * g[v] - w[v] for r, g, w in zip(rhos, G, W))
            K = 0
            for weight, term in smooth:
                quadratic, linear = term(v, Z, previous)
                K, right = K + weight * quadratic, right - weight * linear
            Z[v] = solve_sylvester(left, K, right) if np.ndim(K) else np.linalg.solve(left, right)
            R[v] = X[v] - A[v] @ Z[v]
            if interleaved or v == V - 1:
                E = error[1]([r + y / mu for r, y in zip(R, Y)], error[0] / mu)
                for u in [v] if interleaved else range(V):
                    Y[u] = Y[u] + mu * (R[u] - E[u])
        for k, (weight, prox) in enumerate(penalties):
            G[k] = prox(Z + W[k] / rhos[k], weight / rhos[k])
            W[k] += rhos[k] * (Z - G[k])
        if history is not None:
            RE = np.mean([abs(r - e).max() for r, e in zip(R, E)])
            history.append((RE, max(abs(Z - g).max(axis=(1, 2)).mean() for g in G)))
        mu, rhos = min(growth * mu, 1e10), np.minimum(growth * rhos, 1e10)
    return Z, np.vstack(E)


def soft(s, tau):
    return np.maximum(s - tau, 0)


def _shrink(matrices, rule, tau):
    U, s, Vh = np.linalg.svd(matrices, full_matrices=False)
    return (U * rule(s, tau)[..., None, :]) @ Vh


def tubal(rule=soft, axis=1):
    def prox(T, tau):
        slices = np.fft.fft(np.moveaxis(T, axis, 0), axis=0)
        return np.moveaxis(np.fft.ifft(_shrink(slices, rule, tau), axis=0).real, 0, axis)

    return prox


def unfolding(mode, rule=soft):
    def prox(T, tau):
        moved = np.moveaxis(T, mode % 3, 0)
        shrunk = _shrink(moved.reshape(len(moved), -1).T, rule, tau).T
        return np.moveaxis(shrunk.reshape(moved.shape), 0, mode % 3)

    return prox


def l21(blocks, tau):
    lengths = np.sqrt(sum((b * b).sum(axis=0) for b in blocks))
    scales = np.maximum(1 - tau / np.maximum(lengths, 1e-300), 0)
    return [b * scales for b in blocks]


def l21_per_view(blocks, tau):
    return [l21([b], tau)[0] for b in blocks]


def l1(blocks, tau):
    return [np.sign(b) * soft(abs(b), tau) for b in blocks]


def frobenius(blocks, tau):
    return [b / (1 + 2 * tau) for b in blocks]


def graph(laplacians):
    return lambda v, Z, previous: (2 * laplacians[v], 0)


def diversity(v, Z, previous):
    centred = [z - z.mean(axis=1, keepdims=True) for u, z in enumerate(Z) if u != v]
    return sum(z.T @ z for z in centred), 0


def consensus(v, Z, previous):
    return 2 * np.eye(Z.shape[2]), -2 * previous.mean(axis=0)


def embedding(k):
    def term(v, Z, previous):
        S = (abs(previous) + abs(previous).transpose(0, 2, 1)).mean(axis=0) / 2
        F = np.linalg.eigh(np.diag(S.sum(axis=1)) - S)[1][:, :k]
        P = ((F[:, None] - F) ** 2).sum(axis=2)
        return 0, P * np.sign(previous[v]) / len(Z)

    return term
