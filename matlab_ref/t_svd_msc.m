function out = t_svd_msc(X, lambda, beta)
%T_SVD_MSC  The iteration of the t-SVD-MSC script (Xie and others, IJCV 2018), defects included.
%   Minimises tnn(Z rotated) + lambda |[E_1; ...; E_V]|_{2,1} subject to X{v} = X{v} Z_v + E_v.
%   X is a cell of d_v x N views, which are scaled to unit columns here.
%
%   With beta, V weights for the singular values of each Fourier slice, it is the WTNNM script
%   (Gao and others, AAAI 2020), which also caps rho lower and averages S over the views.
%
%   out has the fields Z, E (stacked), S, objval and iters.
V = numel(X);
if nargin < 3
    beta = 1;
    max_rho = 1e13;
    divisor = 1;
else
    max_rho = 1e11;
    divisor = V;
end
for v = 1:V
    X{v} = X{v} ./ max(sqrt(sum(X{v} .^ 2, 1)), 1e-12);
end

[Z, E, Y, gram] = zero_start(X);
G = Z;
W = Z;
mu = 1e-4;
rho = 1e-4;
objval = zeros(1, 202);

for iters = 1:202
    [Z, E, Y, gap] = sweep_views(X, gram, Z, E, Y, G, W, mu, rho, lambda);

    [G, objval(iters)] = shrink_fourier(Z + W / rho, @(s) max(s - beta(:) / rho, 0), true);
    W = W + rho * (Z - G);

    if largest_row_sum(gap, Z - G) <= 1e-7, break; end
    mu = min(2 * mu, 1e11);
    rho = min(2 * rho, max_rho);
end

out = struct('Z', Z, 'E', vertcat(E{:}), 'S', affinity(Z) / divisor, ...
    'objval', objval(1:iters), 'iters', iters);
end
