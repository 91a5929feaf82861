"""Whole folders, as people write and save them."""

import argparse
import json
import re

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st
from support import ROOT

import mvsc_toolbox as mv
from mvsc_toolbox.cli import scan as command
from mvsc_toolbox.scanning.traps import TRAPS

DEMO = """% 多视图 demo: eigs(A) is in a comment
clear; close all
addpath ./tools
load data/ORL.mat
%{
zscore(X)
  %{
  %}
lyap(A, B)
%}
note = 'it''s 100% orth(A)'; X = X'; s = [X' X']; Z = fuse(X', ... svds(X)
    "quadprog");
opts.rand = 1; var = 2; var(1)
std = std(Z, 1);
C = kmeans(Z.', 3); n = norm(Z, 'fro');
acc = Accuracy(C, gt); r = Clustering8Measure(gt, C);
h = @by_handle; feval('by_name', 1); pack.inner(2); fast_step(Z); mvsc_trace('Z', Z);
"""
FUSE = """function Z = fuse(X, name)
Z = shiftdim(step(X), 1);
return;

function [x ft] = EProjSimplex_new(v, k)
ft = 1; x = v;

function Z = step(X)
Z = EProjSimplex_new(hidden(X));
"""
PROJECT = {
    "demo.m": DEMO,
    "tools/fuse.m": FUSE,
    "tools/private/hidden.m": "function x = hidden(x)\nx = x + randn(3);\nend",
    "tools/Accuracy.m": "function ACC = Accuracy(C,gt)\nACC = count(gt, bestMap(gt,C));",
    "tools/count.m": "function n = count(a, b)\nn = mean(sort(a) == b);",
    "tools/by_handle.m": "function by_handle\ndisp 1",
    "tools/by_name.m": "function old_name(x)\ndisp(x)",
    "tools/fast_step.mexw64": b"\0",
    "old/by_name.m": "function old_name(x) % a copy\n  disp( x )",
    "old/cluster.m": "function y = cluster(x)\ny = x;",
    "+pack/inner.m": "function inner(x)\ndisp(x)",
    "Contents.m": "% Only help text",
    "__MACOSX/._demo.m": b"\0\5",
}


def test_a_project(scan):
    report = scan(PROJECT)
    assert [(h.name, h.status, h.places) for h in report.helpers] == [
        ("Accuracy", "ours", ["tools/Accuracy.m"]),
        ("Clustering8Measure", "missing", ["demo.m:16"]),
        ("EProjSimplex_new", "ours", ["tools/fuse.m:5"]),
    ]
    assert {file.subject: file.places for file in report.to_port} == {
        "demo.m": [],
        "+pack/inner.m": [],
        "old/by_name.m": ["tools/by_name.m"],
        "old/cluster.m": [],
        "tools/by_handle.m": [],
        "tools/fuse.m": [],
        "tools/private/hidden.m": [],
        "tools/fast_step.mexw64": [],
    }
    assert [f.subject for f in report.to_port if "never" in f.note] == ["old/cluster.m"]
    assert (report.not_needed, report.unread) == (["tools/count.m"], [])
    assert {found.subject: found.places for found in report.traps} == {
        "kmeans": ["demo.m:15"],
        "shiftdim": ["tools/fuse.m:2"],
        "std": ["demo.m:14"],
        "load": ["demo.m:4"],
        "randn": ["tools/private/hidden.m:2"],
    }
    assert "means axis 1" in str(report) and 'order="Ffirst" if' in " ".join(str(report).split())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "big5", "cp932", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(scan, encoding, newline):
    clean = scan(PROJECT)
    demo = DEMO.replace("\n", newline).encode(encoding, "replace")
    assert scan({"demo.m": demo}) == clean


def test_files_that_cannot_be_read_are_named_and_never_ours(scan):
    report = scan(
        {
            "wide.m": "x = 1;".encode("utf-16"),
            "Contingency.m": "function C = Contingency(a, b)\nC = [1 2;\nif a\n",
        }
    )
    assert [found.subject.partition(":")[0] for found in report.unread] == [
        "Contingency.m",
        "wide.m",
    ]
    assert [helper.status for helper in report.helpers] == ["unknown"]


def test_a_function_of_the_folder_hides_a_built_in(scan):
    report = scan({"demo.m": "y = zscore(x);", "lib/zscore.m": "function y = zscore(x)\ny = x;"})
    assert report.traps == []


def test_a_new_public_name_is_found_by_itself(scan, monkeypatch):
    monkeypatch.setattr(mv, "__all__", [*mv.__all__, "brand_new"])
    monkeypatch.setattr(mv, "brand_new", mv.tran, raising=False)
    report = scan({"brand_new.m": "function y = brand_new(x)\ny = x;"})
    assert [(helper.name, helper.status) for helper in report.helpers] == [
        ("brand_new", "unchecked")
    ]


@pytest.mark.parametrize(
    ("first_line", "ours"),
    [
        ("[UU,V,A,W,Z,iter,obj] = algo_qp(X,Y,lambda,d,numanchor)", "smvsc_algo_qp"),
        ("[U,A,W,Z,iter,obj,alpha,P] = algo_qp(X,Y,lambda,d,numanchor)", "fpmvs_algo_qp"),
        ("[U,V,A,W,Z,iter,obj,alpha,ts] = missingalgo_qp(X,Y,d,m,ind)", "missingalgo_qp_pg"),
        ("[U,V,A,Z,iter,obj] = missingalgo_qp(X,Y,lambda,m,ind)", "missingalgo_qp_via"),
        ("[X,ind] = newfindindex(data,index)", "findindex"),
        ("[P,alpha,y] = FastmultiCLR(X,c,anchor_rate,opts,Iter,isGraph)", "FastmultiCLR"),
        ("[C,kesai] = Train_TBGL(X,cls_num,M,weight_vector,p,alpha,beta,gama)", "Train_TBGL"),
        ("[Y,C,W,beta,obj] = opmc(X,k)", "opmc"),
        ("[U,H,B,F,P,N] = DAIMC(X,W,U,H,B,label,r,viewNum,options)", "DAIMC"),
        ("U = IMSAGL(X,G,Z,F,invXX,c,lambda1,lambda2,lambda3,miu,rho,max_iter)", "IMSAGL"),
        ("[R,history,X,omega,G,Z] = HCPIMSC(Xo,Po,Xu,Pu,lambda1,lambda2,c)", "HCPIMSC"),
        ("r = BSV(X,ind_folds,truth,c)", "BSV"),
        ("r = Concat(X,ind_folds,truth,c)", "Concat"),
        ("[C,S,Out] = alg_LogDet_MSC(X,cls_num,gt,opts)", "alg_LogDet_MSC"),
        ("[C,S,Out] = alg_TLSpNM_MSC(X,cls_num,gt,opts)", "alg_TLSpNM_MSC"),
        ("[C,S,Out] = HL_L21_TLD(X,cls_num,gt,opts)", "HL_L21_TLD"),
        ("[Z,E,F,S,a,b] = solve_WTSNM_MVSC(X,nC,alpha,lambda,beta,mi)", "solve_WTSNM_MVSC"),
    ],
)
def test_a_methods_file_leads_to_our_function(scan, first_line, ours):
    name = re.search(r"= (\w+)", first_line)[1]
    (helper,) = scan({f"{name}.m": f"function {first_line}\ndisp(1)"}).helpers
    assert (helper.status, re.findall(r"mv\.(\w+)", helper.note)) == ("unchecked", [ours])


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ({"algo_qp.m": "function [U,A,Z,iter,obj] = algo_qp(X,Y,lambda,m)\ndisp(1)"}, "unknown"),
        ({"run.m": "U = algo_qp(X, Y, 0, 3, 3);", "algo_qp.p": b"\0"}, "missing"),
    ],
)
def test_an_algo_qp_that_cannot_be_told_gets_both_of_ours(scan, files, status):
    (helper,) = scan(files).helpers
    assert helper.status == status
    assert re.findall(r"mv\.(\w+)", helper.note) == ["smvsc_algo_qp", "fpmvs_algo_qp"]


PIECES = [*"()[]{}=,;:.'\"%@~>\n\n ", "...", "function ", "end", "if ", "for ", "max", "acc", "1"]


@settings(
    max_examples=60,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_broken_code_gives_a_report(scan, body):
    report = scan({"compute_nmi.m": f"function [nmi, x] = compute_nmi(T, H)\n{body}"})
    assert "compute_nmi" in str(report) and "ours" not in [h.status for h in report.helpers]


def test_our_own_matlab_code_is_understood():
    report = mv.scan(ROOT / "matlab_ref")
    assert (report.unread, report.label_choices) == ([], [])


def test_every_trap_is_in_the_manual():
    pages = (ROOT / "docs" / name for name in ("matlab.md", "random_numbers.md"))
    rows = re.findall(r"(?m)^\| (.*?) \|", "".join(page.read_text("utf-8") for page in pages))
    assert set(TRAPS) - set(re.findall(r"\w+", " ".join(rows))) == set()


def test_command(scan, tmp_path, capsys):
    report, parser = scan(PROJECT), argparse.ArgumentParser()
    command.add_parser(parser.add_subparsers())
    command.run(parser.parse_args(["scan", str(tmp_path)]))
    assert capsys.readouterr().out == f"{report}\n"
    command.run(parser.parse_args(["scan", str(tmp_path / "demo.m"), "--json"]))
    assert json.loads(capsys.readouterr().out)["n_files"] == 1


def test_paths_without_code(tmp_path):
    with pytest.raises(ValueError, match=r"holds no \.m files"):
        mv.scan(tmp_path)
    with pytest.raises(FileNotFoundError, match="no folder"):
        mv.scan(tmp_path / "absent")
