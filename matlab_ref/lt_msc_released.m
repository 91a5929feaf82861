function out = lt_msc_released(X, lambda)
%LT_MSC_RELEASED  The iteration of LT-MSC's released code, which is not the paper's.
%   The Z-step pairs the mode-3 copy G with the mode-1 multiplier W1, G comes back with every
%   slice transposed, and lambda weighs the error and the nuclear norms alike. The released code
%   also shrinks the mode-2 unfolding and never uses the result; that work is left out here.
%
%   X is a cell of d_v x N views. out has the fields Z, E (stacked), S and iters.
[Z, E, Y, gram] = zero_start(X);
G = Z;
W1 = Z;
W3 = Z;
mu = 1e-4;
rho = 1e-4;

for iters = 1:52
    [Z, E, Y, gap] = sweep_views(X, gram, Z, E, Y, G, W1, mu, rho, lambda);

    W1 = W1 + mu * (Z - shrink_unfolding(Z + W1 / mu, 1, lambda / mu));
    G = permute(shrink_unfolding(Z + W3 / mu, 3, lambda / mu), [2 1 3]);
    W3 = W3 + mu * (Z - G);

    if largest_row_sum(gap, Z - G) <= 1e-7, break; end
    mu = min(2 * mu, 1e11);
    rho = min(2 * rho, 1e13);
end

out = struct('Z', Z, 'E', vertcat(E{:}), 'S', affinity(Z), 'iters', iters);
end
