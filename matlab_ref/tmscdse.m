function out = tmscdse(X, c, lambda, beta, alpha, gamma)
%TMSCDSE  Tensor multi-view subspace clustering with diversity and spectral embedding.
%   Zhang and Wang, Journal of Jilin University (Science Edition), 2025. Minimises
%     TALR(Z) + lambda |E|_{2,1} + (beta/2) sum_{v~=u} HSIC(Z_v, Z_u) + 2 alpha tr(F' L F)
%   subject to X{v} = X{v} Z_v + E_v and F' F = I, where TALR is the mean over Fourier slices of
%   sum log(1 + gamma sigma), and L is the Laplacian of S.
%
%   X is a cell of d_v x N views, c the number of clusters, and gamma defaults to 1.
%   out has the fields Z, E (stacked), S, F and iters.
if nargin < 6, gamma = 1; end

[Z, E, Y, gram] = zero_start(X);
[N, ~, V] = size(Z);
J = Z;
W = Z;
P = zeros(N);
H = eye(N) - 1 / N;
mu = 1e-5;
rho = 1e-4;

for iters = 1:200
    for v = 1:V
        K = zeros(N);
        for u = [1:v - 1, v + 1:V]
            K = K + Z(:, :, u)' * Z(:, :, u);
        end
        C = X{v}' * (mu * (X{v} - E{v}) + Y{v}) + rho * J(:, :, v) - W(:, :, v) ...
            - (alpha / V) * P .* sign(Z(:, :, v));
        Z(:, :, v) = sylvester(rho * eye(N) + mu * gram{v}, beta * H * K * H, C);
    end

    [E, gap] = error_step(X, Z, Y, mu, lambda);
    worst = 0;
    for v = 1:V
        Y{v} = Y{v} + mu * gap{v};
        worst = max(worst, max(abs(gap{v}(:))));
    end

    J = shrink_fourier(Z + W / rho, @(y) log_shrink(y, rho, gamma), false);
    W = W + rho * (Z - J);

    S = affinity(Z) / (2 * V);
    [vectors, values] = eig(diag(sum(S, 2)) - S);
    [~, order] = sort(diag(values));
    F = vectors(:, order(1:c));
    lengths = sum(F .^ 2, 2);
    P = lengths + lengths' - 2 * (F * F');

    if max(worst, max(abs(Z(:) - J(:)))) < 1e-7, break; end
    mu = min(2 * mu, 1e10);
    rho = min(2 * rho, 1e10);
end

out = struct('Z', Z, 'E', vertcat(E{:}), 'S', S, 'F', F, 'iters', iters);
end

function x = log_shrink(y, rho, gamma)
% The larger stationary point of log(1 + gamma x)/gamma + rho (x - y)^2 / 2, or 0.
delta = (y + 1 / gamma) .^ 2 - 4 / (rho * gamma);
x = max((y - 1 / gamma + sqrt(max(delta, 0))) / 2, 0);
x(delta < 0) = 0;
end
