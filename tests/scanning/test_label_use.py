"""Lines marked %! let the true labels pick a result. No other line does."""

import pytest

SCORES = "function out = scores_of(truth, found)\nout = ClusteringMeasure(truth, found);"
FOLDERS = {
    "grid": """
best = 0;
for lambda = 10.^(-3:3)
    [Z, obj] = solver(X, lambda);
    result = ClusteringMeasure(Y, SpectralClustering(Z, length(unique(Y))));
    if result(1) > best %!
        best = result(1); bestLambda = lambda;
    elseif size(result, 2) > 3 || obj(end) < 1e-3
        break
    end
end""",
    "table": """
for i = 1:5, for j = 1:5
    [F, P, R, nmi, avgent, AR] = my_method(X, gt, a(i), b(j));
    T(i, j) = F;
end, end
fprintf('%f', mean(T(:)), max(size(T)));
fprintf('%f', max(T(:))); %!
[~, order] = sort(T(:), 'descend'); %!""",
    "by hand": """
for it = 1:30
    C = bestMap(gnd, kmeans(H, k));
    rate(it) = length(find(gnd == C)) / length(gnd);
    wrong(it) = 1 - sum(gnd(:) == bestMap(gnd, C)) / n;
    biggest = max(C);
end
top = max(rate); %!
lowest_error = min(1 - rate); %!
wrong = max(wrong); %!""",
    "honest": """
for it = 1:20
    [idx{it}, ~, sumd] = kmeans(F, k);
    cost(it) = sum(sumd);
    res(it, :) = Clustering8Measure(Y, idx{it});
end
[~, i] = min(cost); k = max(Y); acc = max(res(i, 1), 0);
disp([res(i, :); mean(res); std(res); min(res)])
res = norm(X - X * Z, 'fro');
if res < 1e-6, disp done, end
acc = 0; for i = 1:9, acc = acc + w(i); end
if acc > 1, w = w / max(acc, w); end""",
    "early stop": """
while true
    if it > 1 && now < before, break, end %!
    before = now;
    now = MutualInfo(label, y);
end""",
    "struct": """
for t = 1:9
    log.obj(t) = objective(Z); log.value(t) = Accuracy(C, gt);
    if log.obj(t) < tol, break; end
end
best = max(log.value); %!""",
    "loaded": "load results.mat\n[v, i] = max(ACC_all(:)); %!\nn = max(dims);",
    "local functions": """function main(X, Y)
for s = 1:9, [S, r(s, :)] = once(X, Y, s); degree = max(sum(S)); end
show(r)
function [S, numbers] = once(X, Y, s)
S = X' * X; numbers = scores_of(Y, kmeans(S, s));
function show(rows)
disp(max(rows)) %!
""",
    "own scores": """function main(X, gt)
S = SimilarityMeasure(X, 5); low = nanmin(S, [], 2); top = max(S) + max(low);
for s = 1:9
    C = kmeans(S, 3); acc(s) = mean(relabel(C) == gt); [~, q(s)] = judge(C, gt);
end
max(acc) %!
max(q) %!
function [table, NMI] = judge(a, b)
table = accumarray([a b], 1); NMI = information(table) / max(entropies(table));
""",
    "restarts": "res = myNMIACCwithmean(U, Y, k); %!",
}


@pytest.mark.parametrize("name", FOLDERS)
def test_marked_lines_and_no_others(scan, name):
    report = scan({"demo.m": FOLDERS[name], "lib/scores_of.m": SCORES})
    marked = [i for i, line in enumerate(FOLDERS[name].split("\n"), 1) if "%!" in line]
    assert report.unread == []
    assert [found.subject for found in report.label_choices] == [f"demo.m:{i}" for i in marked]


def test_the_maxima_inside_a_score_are_no_choice(scan):
    purity = "function p = purity(Y, C)\nfor c = 1:max(C), p = p + max(histc(Y(C == c))); end"
    nmi = "function nmi = my_nmi(a, b)\nnmi = MI / max(H1, H2);\nif nmi > 1, nmi = 1; end"
    report = scan(
        {"demo.m": "disp([purity(Y, C), my_nmi(Y, C)])", "purity.m": purity, "my_nmi.m": nmi}
    )
    assert report.label_choices == []
    assert "No place was found" in str(report)
