"""Each copy is told from its marks, and an edited one is never called ours."""

import inspect
import re

import pytest

import mvsc_toolbox as mv
from mvsc_toolbox.matlab.copies import COPIES, selector
from mvsc_toolbox.scanning.marks import CHECKS

EIGHT = """function result = Clustering8Measure(Y, predY)
% result = [Fscore Precision Recall nmi AR Entropy ACC Purity];
ACC = mean(Y == bestMap(Y, predY));
result = [ACC nmi Purity ...
          Fscore Precision, Recall AR Entropy];
"""
ACC_FIRST = EIGHT[EIGHT.index("[ACC nmi") : EIGHT.rindex(";")]
THREE = """function result = ClusteringMeasure(Y, predY)
MIhat = information(Y, predY);
result = [ACC MIhat Purity];

function MIhat = information(a, b)
MIhat = MI / max(H1, H2);
"""
NMI = "function [A nmi avgent] = compute_nmi (T, H)\nnmi = 2*mi / (h1 + h2);"
SPECTRAL = """function groups = SpectralClustering(CKSym,n)
starts = 20;
d = 1 ./ sqrt(sum(CKSym) + eps);
[~, ~, V] = svd(eye(numel(d)) - d' .* CKSym .* d);
for i = 1:numel(d), E(i,:) = V(i,end-n+1:end) / norm(V(i,end-n+1:end)); end
groups = kmeans(E, n, 'maxiter', 1000, 'Replicates', starts);
"""
UNIT = """function [ProcessData] = NormalizeData(X)
for j = 1:size(X,2), ProcessData(:,j) = X(:,j) / max(1e-12, norm(X(:,j))); end
"""
PKN = """function W = constructW_PKN(X, k, issymmetric)
if nargin < 3, issymmetric = 1; end;
if nargin < 2
    k = 5;
end;
[~, order] = sort(L2_distance_1(X, X), 2);
"""
EIG1 = """function [eigvec, eigval, eigval_full] = eig1(A, c, isMax, isSym)
if isSym == 1, A = max(A, A'); end
[v d] = eig(A);
"""
SHRINK = "function [x,objV] = wshrinkObj(x,rho,sX, isWeight,mode)\nY = fft(X,[],3); s = svd(Y);"
RUNS = """function [resmax] = myNMIACCwithmean(U,Y,numclass)
reset(RandStream.getGlobalStream);
runs = 50;
for r = 1:runs
    table(r,:) = Clustering8Measure(Y, litekmeans(U, numclass, 'MaxIter',100, 'Replicates',1));
end
resmax = max(table,[],1);
"""
MEANS = RUNS.replace("[resmax]", "[resmax,s]").replace("max(table,[],1)", "mean(table)")
BEST = """function [res] = myNMIACC(U,Y,numclass)
stream = RandStream.getGlobalStream; reset(stream);
indx = litekmeans(U, numclass, 'MaxIter',100, 'Replicates',50);
res(1) = mean(Y == bestMap(Y, indx)); res(2) = MutualInfo(Y, indx); res(3) = purFuc(Y, indx);
"""
LARGEST = RUNS.replace("withmean", "").replace("Clustering8Measure", "adjrandindex")
KERNEL = """function [H_normalized,obj] = mykernelkmeans(K,cluster_count)
[H_normalized,~] = eigs((K + K')/2, cluster_count, 'LA');
obj = trace(H_normalized' * K * H_normalized);
"""
CLR = "function [y, S] = CLR(alpha, A, c, lambda, S0)\nNITER = 50;\nfor it = 1:NITER, S = 0; end"
L2 = "function d = L2_distance_1(a,b)\nd = max(sum(a.^2)' + sum(b.^2) - 2*a'*b, 0);"
INFO = "function MIhat = MutualInfo(L1,L2)\nH1 = -p*log2(p'); MIhat = MI / max(H1,H2);"
L1L2 = "function E = solve_l1l2(W,lambda)\nfor i=1:n, E(:,i) = W(:,i) / norm(W(:,i)); end"

# The code, what to replace in it and by what, and the keywords or else the status.
CASES = [
    (EIGHT, "", "", {"order": "ACCfirst"}),
    (EIGHT, "function result", "function [result, res]", {"order": "ACCfirst"}),
    (EIGHT, ACC_FIRST, "[Fscore Precision Recall nmi AR Entropy ACC Purity]", {"order": "Ffirst"}),
    (EIGHT, ACC_FIRST, "[ACC nmi AR Fscore Purity Precision Recall Entropy]", "different"),
    (EIGHT, "Precision, Recall", "Recall, Precision", "unknown"),
    (EIGHT, "Entropy];\n", "Entropy];\nresult = 100 * result;", "unknown"),
    (EIGHT, "Measure(Y, predY)", "Measure(predY, Y)", "unknown"),
    (THREE, "", "", {"copy": "vector"}),
    (THREE, "function result", "function [result, bestY]", {"copy": "vector"}),
    (THREE, "function result", "function [ACC MIhat Purity]", {"copy": "separate"}),
    (
        THREE.replace("function result", "function [result,res]"),
        "Purity];",
        "Purity F P R AR]; res = bestMap(Y, predY);",
        {"copy": "extended"},
    ),
    (THREE, "Purity];", "Purity F R AR];", "different"),
    (THREE, "Measure(Y, predY)", "Measure(pred, Y)", "different"),
    (THREE, "max(H1, H2)", "sqrt(H1 * H2)", "unknown"),
    (THREE, "ACC MIhat", "MIhat ACC", "unknown"),
    (NMI, "", "", {"copy": "table"}),
    (NMI, "A nmi avgent", "nmi clust_ent", {"copy": "entropy"}),
    (NMI, "[A nmi avgent]", "nmi", "unknown"),
    (NMI, "(h1 + h2)", "sqrt(h1 * h2)", "unknown"),
    (SPECTRAL, "", "", {}),
    (SPECTRAL, "function groups", "function kerNS", "different"),
    (SPECTRAL, "function groups", "function [H1,H2,LapN,D]", "different"),
    (SPECTRAL, "function groups", "function [group, eigengap]", "different"),
    (SPECTRAL, "(CKSym,n)", "(W, n, varargin)", "different"),
    (SPECTRAL, "(CKSym,n)", "(S, k, isEmbedding, iter)", "different"),
    (SPECTRAL, "(CKSym,n)", "(W, k, Type)", "different"),
    (SPECTRAL, "(CKSym,n)", "(Z,S,para)", "different"),
    (SPECTRAL, "starts = 20", "starts = 5", "unknown"),
    (SPECTRAL, "kmeans", "litekmeans", "unknown"),
    (UNIT, "", "", {}),
    (UNIT, "(X)\n", "(X,dim)\n", "different"),
    (UNIT, "[ProcessData]", "[X]", "different"),
    (UNIT, "(:,j)", "(j,:)", "unknown"),
    (UNIT, "norm(", "std(", "unknown"),
    (PKN, "", "", {}),
    (PKN, "k = 5", "k = 9", {"k": 9}),
    (EIG1, "", "", {}),
    (EIG1, "isMax, isSym)", "isMax, B)", "different"),
    (EIG1, "max(A, A')", "(A + A')/2", "unknown"),
    (SHRINK, "", "", {}),
    (SHRINK, "mode)", "mode, p)", "unknown"),
    ("function [U, S, V] = mySVD(X,ReducedDim)\nU = X;", "", "", {}),
    ("function [S, V, D, Sigma2] = mySVD(A)\nS = A;", "", "", "different"),
    (RUNS, "", "", {"copy": "max"}),
    (RUNS, "max(table,[],1)", "mean(table)", "unknown"),
    (RUNS, "runs = 50", "runs = 20", "unknown"),
    (RUNS, "reset(", "disp(", "unknown"),
    (MEANS, "'Replicates',1", "'Replicates',3", {"copy": "mean"}),
    (MEANS, "", "", {"copy": "mean", "replicates": 1}),
    (BEST, "", "", {"copy": "best"}),
    (BEST, ",50", ",30", "unknown"),
    (LARGEST, "'Replicates',1", "'Replicates',10", {"copy": "max"}),
    (LARGEST.replace("50", "20").replace(",1))", ",20))"), "litek", "k", {"copy": "kmeans"}),
    (KERNEL, "", "", {"copy": "sum"}),
    (KERNEL, "H_normalized);", "H_normalized) - trace(K);", {"copy": "residual"}),
    (KERNEL, "obj = ", "obj = trace(K) - ", "unknown"),
    (CLR, "", "", {"copy": "SwMC"}),
    (CLR.replace("50", "30"), " A,", " A00,", {"copy": "LTBPL"}),
    (CLR, "alpha, A, c, lambda, S0", "A0, c, isrobust, islocal", "unknown"),
    (L2, "", "", {}),
    (L2, "0);", "0); d = d .* (1 - eye(size(d)));", {"zero_diagonal": True}),
    (L2, "0);", "0); d = sqrt(d);", "unknown"),
    (INFO, "", "", {}),
    (INFO, "max(H1,H2)", "((H1 + H2)/2)", "unknown"),
    (L1L2, "", "", {}),
    (L1L2, "(:,i)", "(i,:)", "unknown"),
    ("function ACC = Accuracy(C,gt)\nACC = mean(gt == bestMap(gt,C));", "", "", {}),
    ("function ACC = Accuracy(gt,C)\nACC = mean(gt == bestMap(gt,C));", "", "", "unknown"),
    ("function [f,p,r] = compute_f(T,H)\nf = 1;", "", "", {}),
    ("function [p,r,f] = compute_f(T,H)\nf = 1;", "", "", "unknown"),
    ("function [idx, C] = kmeans(X, k)\nidx = 1;", "", "", "unknown"),
    ("function C = tprod(A, B)\nC = A;", "", "", "unchecked"),
    ("function C = tprod(A, B, transform)\nC = A;", "", "", "unknown"),
]


@pytest.mark.parametrize(("code", "old", "new", "expected"), CASES, ids=range(len(CASES)))
def test_copy(scan, code, old, new, expected):
    assert old in code
    name = re.search(r"=\s*(\w+)", code)[1]
    report = scan({f"{name}.m": code.replace(old, new)})
    (helper,) = (helper for helper in report.helpers if helper.name == name)
    if isinstance(expected, str):
        assert (helper.status, helper.call) == (expected, "")
        assert [file.subject for file in report.to_port] == [f"{name}.m"]
    else:
        assert (helper.status, helper.keywords, report.to_port) == ("ours", expected, [])
        assert expected.keys() <= inspect.signature(getattr(mv, name)).parameters.keys()


def test_the_cases_cover_every_copy_that_can_be_selected():
    for name, copies in COPIES.items():
        mine = (case[3] for case in CASES if re.search(rf"= {name}\b", case[0].split("\n")[0]))
        assert {k[selector(name)] for k in mine if isinstance(k, dict)} == set(copies)
    assert set(CHECKS) <= set(mv.__all__)


def test_a_helper_is_not_ours_if_it_calls_another_copy(scan):
    f_first = EIGHT.replace(ACC_FIRST, "[Fscore Precision Recall nmi AR Entropy ACC Purity]")
    report = scan({"myNMIACCwithmean.m": RUNS, "Clustering8Measure.m": f_first})
    assert [(h.name, h.status) for h in report.helpers if h.status != "missing"] == [
        ("Clustering8Measure", "ours"),
        ("myNMIACCwithmean", "unknown"),
    ]


def test_a_helper_is_not_ours_if_a_local_function_is_edited(scan):
    edited = NMI.replace("(h1 + h2)", "sqrt(h1 * h2)")
    report = scan({"Clustering8Measure.m": f"{EIGHT}nmi = compute_nmi(Y, predY);\n{edited}"})
    assert "ours" not in [helper.status for helper in report.helpers]


def test_the_same_name_in_several_folders(scan):
    other = NMI.replace("A nmi avgent", "nmi clust_ent")
    report = scan({"a/compute_nmi.m": NMI, "b/compute_nmi.m": other, "c/compute_nmi.m": NMI})
    assert [(h.call, h.places) for h in report.helpers] == [
        ('mv.compute_nmi(T, H, copy="table")', ["a/compute_nmi.m", "c/compute_nmi.m"]),
        ('mv.compute_nmi(T, H, copy="entropy")', ["b/compute_nmi.m"]),
    ]
    assert all("differing copies" in helper.note for helper in report.helpers)
