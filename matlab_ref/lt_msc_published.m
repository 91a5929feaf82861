function out = lt_msc_published(X, gamma, mu, growth)
%LT_MSC_PUBLISHED  LT-MSC as in the paper (Zhang, Fu, Liu, Liu and Cao, ICCV 2015).
%   Minimises |[E_1; ...; E_V]|_{2,1} + sum_m gamma(m) |Z_(m)|_* subject to
%   X{v} = X{v} Z_v + E_v, where Z_(m) is the mode-m unfolding of the N x N x V stack Z.
%
%   X is a cell of d_v x N views and gamma is one weight or three. The penalty starts at mu
%   (default 1e-4) and is multiplied by growth (default 2) in each pass.
%   out has the fields Z, E (stacked), S and iters.
if nargin < 3, mu = 1e-4; end
if nargin < 4, growth = 2; end
gamma = gamma(:)' .* ones(1, 3);

[Z, E, Y, gram] = zero_start(X);
[N, ~, V] = size(Z);
G = {Z, Z, Z};    % a copy of Z for each unfolding
A = {Z, Z, Z};    % the multipliers of Z = G{m}

for iters = 1:200
    B = G{1} + G{2} + G{3} - (A{1} + A{2} + A{3}) / mu;
    for v = 1:V
        Z(:, :, v) = (3 * eye(N) + gram{v}) \ (X{v}' * (X{v} - E{v} + Y{v} / mu) + B(:, :, v));
    end

    [E, gap] = error_step(X, Z, Y, mu, 1);
    worst = 0;
    for v = 1:V
        Y{v} = Y{v} + mu * gap{v};
        worst = max(worst, max(abs(gap{v}(:))));
    end

    for m = 1:3
        G{m} = shrink_unfolding(Z + A{m} / mu, m, gamma(m) / mu);
        A{m} = A{m} + mu * (Z - G{m});
        worst = max(worst, max(abs(Z(:) - G{m}(:))));
    end

    if worst < 1e-7, break; end
    mu = min(growth * mu, 1e10);
end

out = struct('Z', Z, 'E', vertcat(E{:}), 'S', affinity(Z) / V, 'iters', iters);
end
