"""One representative call of each function with a MATLAB name, for sweep.py."""

import tempfile
from pathlib import Path

import numpy as np

import mvsc_toolbox as mv

SCRATCH = tempfile.TemporaryDirectory()


def matlab_calls(views, labels):
    """Return calls by name, given dense N x d views and labels from 0."""
    families = (_tensor, _subspace, _spectral, _graph, _anchors, _incomplete, _helpers)
    return {
        name: call
        for family in families
        for name, call in family(views, labels + 1, int(labels.max()) + 1).items()
    }


def _tensor(views, gt, k):
    X = [(x / np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-12)).T for x in views]
    N, V = len(views[0]), len(views)
    T = [x.T @ x for x in X]
    stack, sX = np.stack(T, axis=2), [N, N, V]
    flat, M, tall = stack.ravel(order="F"), np.hstack(T), np.vstack(X)
    beta = 10.0 ** np.minimum(np.arange(V), 2)
    return {
        "lt_msc": lambda: mv.lt_msc(X, gt, 0.1),
        "tmscdse": lambda: mv.tmscdse(X, gt, 0.1, 1e-3, 1e-8),
        "t_svd_msc": lambda: mv.t_svd_msc(X, gt, 0.2),
        "wtnnm": lambda: mv.wtnnm(X, gt, 1.0, beta),
        "alg_LogDet_MSC": lambda: mv.alg_LogDet_MSC(X, k, gt),
        "alg_TLSpNM_MSC": lambda: mv.alg_TLSpNM_MSC(X, k, gt),
        "solve_WTSNM_MVSC": lambda: mv.solve_WTSNM_MVSC(X, k, 1e-7, 0.1, beta, 0.5),
        "HL_L21_TLD": lambda: mv.HL_L21_TLD(X, k, gt),
        "wshrinkObj_weight_lp": lambda: mv.wshrinkObj_weight_lp(flat, beta, sX, 0, 3, 0.5),
        "solve_Lp_w": lambda: mv.solve_Lp_w(flat, 0.1, 0.5),
        "solve_L12norm": lambda: mv.solve_L12norm(M, 0.1),
        "prox_l1": lambda: mv.prox_l1(M, 0.1),
        "Tensor2Vector": lambda: mv.Tensor2Vector(T, N, N, V, V),
        "Vector2Tensor": lambda: mv.Vector2Tensor(flat, N, N, V, V),
        "Tensor2Matrix": lambda: mv.Tensor2Matrix(T, 3, N, N, V),
        "Matrix2Vector": lambda: mv.Matrix2Vector(M, 1, N, N, V, V),
        "updateG_tensor": lambda: mv.updateG_tensor(stack, T, sX, 2.0, [1, 1, 1], V, 1),
        "softth": lambda: mv.softth(M, 0.5),
        "solve_l1l2": lambda: mv.solve_l1l2(tall, 0.5),
        "wshrinkObj": lambda: mv.wshrinkObj(flat, 0.5, sX, 0, 3),
        "wshrinkObj_weight": lambda: mv.wshrinkObj_weight(flat, beta, sX, 0, 3),
    }


def _subspace(views, gt, k):
    X = [mv.NormalizeData(view.T) for view in views]
    n = len(views[0])
    kernels = [np.exp(-mv.EuDist2(x.T, None, 0) / (2 * mv.optSigma(x.T) ** 2)) for x in X]
    T = np.dstack([K / K.sum(axis=1, keepdims=True) for K in kernels])
    S = (T[..., 0] + T[..., 0].T) / 2
    C = X[0].T @ X[0]
    return {
        "solve_lrr": lambda: mv.solve_lrr(X[0], X[0], 0.5),
        "pca_lrr": lambda: mv.pca_lrr(X, gt, 0.5),
        "smooth_rep": lambda: mv.smooth_rep(X[0], 0.01),
        "SMR_mtv": lambda: mv.SMR_mtv(X[0], S, 0.01, 0.1),
        "diverse_rep": lambda: mv.diverse_rep(X, len(X), 0.01, 0.1),
        "diverse_msc": lambda: mv.diverse_msc(X, gt, 0.01, 0.1),
        "csmsc": lambda: mv.csmsc(X, gt, 0.1, 1),
        "LRMSC": lambda: mv.LRMSC(X, gt, k, 0.1, 30),
        "rc_msc": lambda: mv.rc_msc(X, gt),
        "rtc": lambda: mv.rtc(X, gt),
        "SSC": lambda: mv.SSC(X[0], 0, False, 20, False, 1, gt),
        "admmLasso_mat_func": lambda: mv.admmLasso_mat_func(X[0], False, 20),
        "admmOutlier_mat_func": lambda: mv.admmOutlier_mat_func(X[0]),
        "DataProjection": lambda: mv.DataProjection(X[0], 4 * k),
        "thrC": lambda: mv.thrC(C, 0.7),
        "BuildAdjacency": lambda: mv.BuildAdjacency(C),
        "RMSC": lambda: mv.RMSC(T, 0.05, {"eps": 1e-6, "max_iter": 300}),
        "nonnegASC": lambda: mv.nonnegASC(C),
        "etlmsc": lambda: mv.etlmsc([x.T for x in X], gt, 0.5 * (len(X) / n) ** 0.5),
        "baseline_spectral_onRW": lambda: mv.baseline_spectral_onRW(S, k, gt, 1.5),
        "baseline_spectral_onRW_acc": lambda: mv.baseline_spectral_onRW_acc(S, k, gt, 1.5),
    }


def _spectral(views, gt, k):
    V, X1, X2 = len(views), views[0], views[min(1, len(views) - 1)]
    sigma = [mv.optSigma(X) for X in views]
    s1, s2 = sigma[0], sigma[min(1, V - 1)]
    kernels = [mv.constructKernel(X, [], {"t": t}) for X, t in zip(views, sigma)]
    K1, K2 = kernels[0], kernels[min(1, V - 1)]
    columns, lam = [X.T for X in views], [0.5] * V
    C = np.roll(np.ravel(gt), 3)
    T = np.stack(kernels, axis=2)[:200, :200] + mv.teye(min(len(X1), 200), V)
    return {
        "SpectralClustering": lambda: mv.SpectralClustering(K1, k),
        "baseline_spectral": lambda: mv.baseline_spectral(X1, k, s1, gt),
        "baseline_spectral_onkernel": lambda: mv.baseline_spectral_onkernel(K1, k, gt, 1.5),
        "spectral_cotraining": lambda: mv.spectral_cotraining(views, V, k, sigma, gt, 1.5, 5),
        "spectral_mindis": lambda: mv.spectral_mindis(X1, X2, k, s1, s2, gt),
        "spectral_mindis_onkernel": lambda: mv.spectral_mindis_onkernel(K1, K2, k, gt),
        "concat_pca": lambda: mv.concat_pca(columns, gt),
        "convex_reg": lambda: mv.convex_reg(columns, gt),
        "spectral_pairwise": lambda: mv.spectral_pairwise(X1, X2, k, s1, s2, 0.5, gt, 5),
        "spectral_centroid": lambda: mv.spectral_centroid(X1, X2, k, s1, s2, 0.5, 0.5, gt, 5),
        "spectral_pairwise_multview": lambda: mv.spectral_pairwise_multview(
            views, V, k, sigma, 0.5, gt, 5
        ),
        "spectral_centroid_multiview": lambda: mv.spectral_centroid_multiview(
            views, V, k, sigma, lam, gt, 5
        ),
        "spectral_pairwise_multview_onkernel": lambda: mv.spectral_pairwise_multview_onkernel(
            kernels, V, k, 0.5, gt, 5
        ),
        "spectral_centroid_multiview_onkernel": lambda: mv.spectral_centroid_multiview_onkernel(
            kernels, V, k, sigma, lam, gt, 5
        ),
        "Accuracy": lambda: mv.Accuracy(C, gt),
        "bestMap": lambda: mv.bestMap(gt, C),
        "CalcMeasures": lambda: mv.CalcMeasures(gt, C),
        "Clustering8Measure": lambda: mv.Clustering8Measure(gt, C, order="ACCfirst"),
        "ClusteringMeasure": lambda: mv.ClusteringMeasure(gt, C),
        "Contingency": lambda: mv.Contingency(gt, C),
        "MutualInfo": lambda: mv.MutualInfo(gt, C),
        "RandIndex": lambda: mv.RandIndex(gt, C),
        "compute_f": lambda: mv.compute_f(gt, C),
        "compute_nmi": lambda: mv.compute_nmi(gt, C),
        "EuDist2": lambda: mv.EuDist2(X1),
        "L2_distance_1": lambda: mv.L2_distance_1(columns[0], columns[0]),
        "NormalizeData": lambda: mv.NormalizeData(columns[0]),
        "NormalizeFea": lambda: mv.NormalizeFea(X1),
        "constructKernel": lambda: mv.constructKernel(X1, [], {"t": s1}),
        "mySVD": lambda: mv.mySVD(X1, k),
        "optSigma": lambda: mv.optSigma(X1),
        "litekmeans": lambda: mv.litekmeans(X1, k, "Replicates", 10),
        "Frontal2Lateral": lambda: mv.Frontal2Lateral(T),
        "Lateral2Frontal": lambda: mv.Lateral2Frontal(T),
        "bcirc": lambda: mv.bcirc(T),
        "prox_tnn": lambda: mv.prox_tnn(T, 1.5),
        "teye": lambda: mv.teye(len(T), V),
        "tinv": lambda: mv.tinv(T),
        "tnn": lambda: mv.tnn(T),
        "tprod": lambda: mv.tprod(T, T),
        "tran": lambda: mv.tran(T),
        "tsn": lambda: mv.tsn(T),
        "tsvd": lambda: mv.tsvd(T),
        "tubalrank": lambda: mv.tubalrank(T),
    }


def _graph(views, gt, k):
    columns = [X.T for X in views]
    Fs = mv.cluster(views, k, "awp").variables["Fs"]
    W = np.dstack([mv.Updata_Sv(X, k, 15, 1) for X in columns])
    A_x, A_h, _ = mv.PreProcess(views, k)
    anchors = [X[:: max(1, len(X) // 50)][:50] for X in views]
    return {
        "AWP": lambda: mv.AWP(Fs),
        "Updata_Sv": lambda: mv.Updata_Sv(columns[0], k, 15, 1),
        "obj_MVCC": lambda: mv.obj_MVCC(W, len(views), k, 0.6, gt, 5),
        "GBS": lambda: mv.GBS(columns, k),
        "GMC": lambda: mv.GMC(columns, k),
        "PreProcess": lambda: mv.PreProcess(views, k),
        "UOMvSC": lambda: mv.UOMvSC(A_x, A_h, k, 0.5),
        "FAMvC": lambda: mv.FAMvC(views, gt, 10, 1e4, 10),
        "lmv": lambda: mv.lmv(views, gt, anchors, 1),
        "constructW_PKN": lambda: mv.constructW_PKN(columns[0], 15),
        "InitializeSIGs": lambda: mv.InitializeSIGs(columns[0], 15, 0),
        "constructS_PNG": lambda: mv.constructS_PNG(columns[0], 15, 0),
        "EProjSimplex_new": lambda: mv.EProjSimplex_new(views[0][:, 0]),
        "eig1": lambda: mv.eig1(A_x[:, :, 0], k),
    }


def _anchors(views, gt, k):
    joined, anchors = np.hstack(views), [X[: min(len(X), 200)] for X in views]
    G = np.exp(-4 * mv.EuDist2(views[0], views[0][: len(gt) // 2], 0))
    G *= np.sort(G)[:, [-10]] <= G
    return {
        "FastmultiCLR": lambda: mv.FastmultiCLR(views, k, 0.5),
        "My_Bipartite_Con": lambda: mv.My_Bipartite_Con(views, k, 0.5),
        "Train_TBGL": lambda: mv.Train_TBGL(views, k, 0, [1] * len(views), 0.9, 0.025, 10, 1e-4),
        "graphgen_anchor": lambda: mv.graphgen_anchor(joined, len(gt) // 2),
        "VDA": lambda: mv.VDA(joined, len(gt) // 2),
        "my_graphconncomp": lambda: mv.my_graphconncomp(G, k),
        "SimplexQP_acc": lambda: mv.SimplexQP_acc(G.T @ G, G[0]),
        "smvsc_algo_qp": lambda: mv.smvsc_algo_qp(views, gt, 1, k, k),
        "fpmvs_algo_qp": lambda: mv.fpmvs_algo_qp(views, gt, 0, k, k),
        "opmc": lambda: mv.opmc(views, k),
        "bmvc": lambda: mv.bmvc(views, k, anchors, 64, 1),
    }


def _incomplete(views, gt, k):
    data, V = [X.T for X in views], len(views)
    index = [np.flatnonzero(flags) + 1 for flags in mv.draw_mask(len(gt), V, 0.3).T]
    X, ind = mv.findindex(data, index)
    W, parts = [np.diag(flags) for flags in ind.T], mv.DataPreparing(data, index)
    start = mv.newinit(X, W, k, V)
    present, G = [x[:, i - 1] for x, i in zip(X, index)], [np.eye(len(gt))[i - 1] for i in index]
    Z = [mv.constructW_PKN(x, 5) for x in present]
    F = mv.solveF(Z, G, k)
    return {
        "findindex": lambda: mv.findindex(data, index),
        "DataPreparing": lambda: mv.DataPreparing(data, index),
        "missingalgo_qp_pg": lambda: mv.missingalgo_qp_pg(X, gt, k, k, ind),
        "missingalgo_qp_via": lambda: mv.missingalgo_qp_via(X, gt, 0.1, k, ind),
        "newinit": lambda: mv.newinit(X, W, k, V),
        "DAIMC": lambda: mv.DAIMC(X, W, *start, gt, k, V, {"afa": 10, "beta": 1}),
        "solveF": lambda: mv.solveF(Z, G, k),
        "solveU": lambda: mv.solveU(F, k),
        "IMSAGL": lambda: mv.IMSAGL(present, G, Z, F, [], k, 0.1, 1000, 100, 0.01, 1.1, 100),
        "HCPIMSC": lambda: mv.HCPIMSC(*parts, 1, 1, k),
        "BSV": lambda: mv.BSV(X, ind, gt, k),
        "Concat": lambda: mv.Concat(X, ind, gt, k),
    }


def _helpers(views, gt, k):
    n, X, C = len(gt), views[0], np.roll(gt, 3)
    K = np.dstack([mv.constructKernel(X, [], {"t": mv.optSigma(X)}) for X in views])
    K1, weights = K[:, :, 0].copy(), np.full(len(views), 1 / len(views))
    graphs = [mv.constructW_PKN(X.T, 10) for X in views]
    laplacian = np.diag(graphs[0].sum(axis=0)) - graphs[0]
    simplex = [], [], np.ones((1, n)), 1, np.zeros(n)
    file, workspace = Path(SCRATCH.name, f"{n}.mat"), {"X": views, "gt": gt, "K": K}
    mv.savemat(file, workspace)
    return {
        "constructW": lambda: mv.constructW(X, {"k": 10, "WeightMode": "Binary"}),
        "CLR": lambda: mv.CLR(weights, graphs, k, 1, copy="SwMC"),
        "hungarian": lambda: mv.hungarian(-mv.Contingency(gt, C)),
        "kmeans": lambda: mv.kmeans(X, k, "Replicates", 20),
        "myNMIACC": lambda: mv.myNMIACC(X[:, :k], gt, k, copy="max"),
        "myNMIACCwithmean": lambda: mv.myNMIACCwithmean(X[:, :k], gt, k, copy="mean"),
        "randperm": lambda: mv.randperm(n),
        "randsample": lambda: mv.randsample(n, n // 2),
        "purFuc": lambda: mv.purFuc(gt, C),
        "my_eval_y": lambda: mv.my_eval_y(C, gt),
        "kcenter": lambda: mv.kcenter(K),
        "knorm": lambda: mv.knorm(K),
        "mycombFun": lambda: mv.mycombFun(K, weights),
        "sumKbeta": lambda: mv.sumKbeta(K, weights),
        "mykernelkmeans": lambda: mv.mykernelkmeans(K1, k, copy="sum"),
        "eigs": lambda: mv.eigs(laplacian, k, "sa"),
        "mapstd": lambda: mv.mapstd(X),
        "quadprog": lambda: mv.quadprog(K1, -K1[:, :5].mean(axis=1), *simplex),
        "loadmat": lambda: mv.loadmat(file),
        "savemat": lambda: mv.savemat(file, workspace),
    }
