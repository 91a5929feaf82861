from . import models as models, plotting as plotting
from .core.loop import Passes as Passes
from .core.order_warning import SampleOrderWarning as SampleOrderWarning
from .core.registry import list_methods as list_methods, register as register
from .core.result import Result as Result
from .core.solution import Solution as Solution
from .core.version import __version__ as __version__
from .core.views import Affinities as Affinities, Views as Views
from .estimator import MultiViewClustering as MultiViewClustering
from .experiments.masks import draw_mask as draw_mask
from .experiments.noise import add_noise as add_noise
from .experiments.reproduction import reproduce as reproduce
from .experiments.runner import benchmark as benchmark
from .io.catalogue import fetch_dataset as fetch_dataset, list_datasets as list_datasets
from .io.dataset import Dataset as Dataset
from .io.digits import load_digit_views as load_digit_views
from .io.export import save_dataset as save_dataset
from .io.images.features import extract_features as extract_features
from .io.loading import load as load
from .io.mat.workspace import loadmat as loadmat, savemat as savemat
from .io.results import load_result as load_result, save_result as save_result
from .matlab.bipartite_helpers import (
    VDA as VDA,
    SimplexQP_acc as SimplexQP_acc,
    coclustering_bipartite_fast1 as coclustering_bipartite_fast1,
    graphgen_anchor as graphgen_anchor,
    my_graphconncomp as my_graphconncomp,
    prox_l1 as prox_l1,
    solve_L12norm as solve_L12norm,
)
from .matlab.bipartite_methods import (
    FastmultiCLR as FastmultiCLR,
    My_Bipartite_Con as My_Bipartite_Con,
    Train_TBGL as Train_TBGL,
)
from .matlab.clr import CLR as CLR
from .matlab.component_methods import (
    GBS as GBS,
    GMC as GMC,
    Updata_Sv as Updata_Sv,
    obj_MVCC as obj_MVCC,
)
from .matlab.construct_w import constructW as constructW
from .matlab.coregularization import (
    spectral_centroid as spectral_centroid,
    spectral_centroid_multiview as spectral_centroid_multiview,
    spectral_centroid_multiview_onkernel as spectral_centroid_multiview_onkernel,
    spectral_pairwise as spectral_pairwise,
    spectral_pairwise_multview as spectral_pairwise_multview,
    spectral_pairwise_multview_onkernel as spectral_pairwise_multview_onkernel,
)
from .matlab.diverse_subspace import (
    SMR_mtv as SMR_mtv,
    diverse_msc as diverse_msc,
    diverse_rep as diverse_rep,
    smooth_rep as smooth_rep,
)
from .matlab.eigs import eigs as eigs
from .matlab.features import (
    EuDist2 as EuDist2,
    L2_distance_1 as L2_distance_1,
    NormalizeData as NormalizeData,
    NormalizeFea as NormalizeFea,
    constructKernel as constructKernel,
    mapstd as mapstd,
    mySVD as mySVD,
    optSigma as optSigma,
)
from .matlab.graph_helpers import (
    EProjSimplex_new as EProjSimplex_new,
    InitializeSIGs as InitializeSIGs,
    constructS_PNG as constructS_PNG,
    constructW_PKN as constructW_PKN,
    eig1 as eig1,
)
from .matlab.graph_methods import (
    AWP as AWP,
    FAMvC as FAMvC,
    PreProcess as PreProcess,
    UOMvSC as UOMvSC,
    lmv as lmv,
)
from .matlab.incomplete_data import DataPreparing as DataPreparing, findindex as findindex
from .matlab.incomplete_methods import (
    BSV as BSV,
    DAIMC as DAIMC,
    HCPIMSC as HCPIMSC,
    IMSAGL as IMSAGL,
    Concat as Concat,
    missingalgo_qp_pg as missingalgo_qp_pg,
    missingalgo_qp_via as missingalgo_qp_via,
    newinit as newinit,
    solveF as solveF,
    solveU as solveU,
)
from .matlab.kernels import (
    kcenter as kcenter,
    knorm as knorm,
    mycombFun as mycombFun,
    mykernelkmeans as mykernelkmeans,
    sumKbeta as sumKbeta,
)
from .matlab.kmeans import kmeans as kmeans
from .matlab.large_scale_methods import (
    bmvc as bmvc,
    fpmvs_algo_qp as fpmvs_algo_qp,
    opmc as opmc,
    smvsc_algo_qp as smvsc_algo_qp,
)
from .matlab.litekmeans import litekmeans as litekmeans
from .matlab.markov_methods import (
    RMSC as RMSC,
    baseline_spectral_onRW as baseline_spectral_onRW,
    baseline_spectral_onRW_acc as baseline_spectral_onRW_acc,
    etlmsc as etlmsc,
    nonnegASC as nonnegASC,
)
from .matlab.quadprog import quadprog as quadprog
from .matlab.random_numbers import (
    rand as rand,
    randi as randi,
    randperm as randperm,
    randsample as randsample,
    rng as rng,
)
from .matlab.restart_scores import myNMIACC as myNMIACC, myNMIACCwithmean as myNMIACCwithmean
from .matlab.scores import (
    Accuracy as Accuracy,
    CalcMeasures as CalcMeasures,
    Clustering8Measure as Clustering8Measure,
    ClusteringMeasure as ClusteringMeasure,
    Contingency as Contingency,
    MutualInfo as MutualInfo,
    RandIndex as RandIndex,
    best_map as best_map,
    bestMap as bestMap,
    compute_f as compute_f,
    compute_nmi as compute_nmi,
    hungarian as hungarian,
    mutual_info as mutual_info,
    my_eval_y as my_eval_y,
    pur_fun as pur_fun,
    purFuc as purFuc,
)
from .matlab.shrinkage import (
    softth as softth,
    solve_l1l2 as solve_l1l2,
    solve_Lp_w as solve_Lp_w,
    wshrinkObj as wshrinkObj,
    wshrinkObj_weight as wshrinkObj_weight,
    wshrinkObj_weight_lp as wshrinkObj_weight_lp,
)
from .matlab.sparse_subspace import (
    SSC as SSC,
    BuildAdjacency as BuildAdjacency,
    DataProjection as DataProjection,
    admmLasso_mat_func as admmLasso_mat_func,
    admmOutlier_mat_func as admmOutlier_mat_func,
    thrC as thrC,
)
from .matlab.spectral_methods import (
    SpectralClustering as SpectralClustering,
    baseline_spectral as baseline_spectral,
    baseline_spectral_onkernel as baseline_spectral_onkernel,
    concat_pca as concat_pca,
    convex_reg as convex_reg,
    spectral_cotraining as spectral_cotraining,
    spectral_mindis as spectral_mindis,
    spectral_mindis_onkernel as spectral_mindis_onkernel,
)
from .matlab.subspace_methods import (
    LRMSC as LRMSC,
    csmsc as csmsc,
    pca_lrr as pca_lrr,
    rc_msc as rc_msc,
    rtc as rtc,
    solve_lrr as solve_lrr,
)
from .matlab.tensor_methods import (
    lt_msc as lt_msc,
    t_svd_msc as t_svd_msc,
    tmscdse as tmscdse,
    wtnnm as wtnnm,
)
from .matlab.tensor_variants import (
    HL_L21_TLD as HL_L21_TLD,
    alg_LogDet_MSC as alg_LogDet_MSC,
    alg_TLSpNM_MSC as alg_TLSpNM_MSC,
    solve_WTSNM_MVSC as solve_WTSNM_MVSC,
)
from .matlab.tproduct import (
    Frontal2Lateral as Frontal2Lateral,
    Lateral2Frontal as Lateral2Frontal,
    bcirc as bcirc,
    prox_tnn as prox_tnn,
    teye as teye,
    tinv as tinv,
    tnn as tnn,
    tprod as tprod,
    tran as tran,
    tsn as tsn,
    tsvd as tsvd,
    tubalrank as tubalrank,
)
from .matlab.unfolding import (
    Matrix2Vector as Matrix2Vector,
    Tensor2Matrix as Tensor2Matrix,
    Tensor2Vector as Tensor2Vector,
    Vector2Tensor as Vector2Tensor,
    updateG_tensor as updateG_tensor,
)
from .metrics import evaluate as evaluate
from .parity import (
    Trace as Trace,
    TraceMismatch as TraceMismatch,
    check_parity as check_parity,
    save_recorder as save_recorder,
)
from .pipeline import cluster as cluster
from .scanning.folder import scan as scan
from .trust.assessment import assess as assess
from .trust.report import Trust as Trust
