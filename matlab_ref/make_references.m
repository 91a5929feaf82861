function make_references(folder)
%MAKE_REFERENCES  Run every solver on two small problems, and save even.mat and odd.mat in folder.
%   Each file holds the views X, the labels gt, and a struct for each run: the solver's outputs,
%   and the method, variant and params with which mvsc_toolbox.cluster repeats it.
save_runs(fullfile(folder, 'even.mat'), 18, 3, [6 10 22]);
save_runs(fullfile(folder, 'odd.mat'), 17, 2, [20 5 9 7]);
end

function save_runs(file, N, c, dims)
[X, gt] = noisy_subspaces(N, c, dims);
r = struct('X', {X}, 'gt', gt);

r.lt_msc_published = describe(lt_msc_published(X, 0.2), 'lt_msc', 'corrected', ...
    'gamma', 0.2, 'mu', 1e-4, 'growth', 2);
r.lt_msc_three_weights = describe(lt_msc_published(X, [0.1 0.4 0.9], 0.1, 1.3), ...
    'lt_msc', 'corrected', 'gamma', [0.1 0.4 0.9], 'mu', 0.1, 'growth', 1.3);
r.lt_msc_released = describe(lt_msc_released(X, 0.1), 'lt_msc', 'original', 'gamma', 0.1);
r.t_svd_msc = describe(t_svd_msc(X, 0.2), 't_svd_msc', 'original', 'lam', 0.2);

% Weights that rise and fall, so that the second shrink of the middle slice has to sort again.
beta = [3 0.5 6 2];
beta = beta(1:numel(X));
r.wtnnm = describe(t_svd_msc(X, 0.3, beta), 'wtnnm', 'original', 'lam', 0.3, 'beta', beta);

% In the paper's range, alpha hardly moves Z. The other runs make every term count; five times
% their alpha would make Z blow up, and magnify rounding errors beyond any parity test.
settings = { ...  name, lambda, beta, alpha, gamma
    'tmscdse_paper',  0.1, 1e-3, 1e-8, 1
    'tmscdse',        0.1, 0.2,  6e-3, 1
    'tmscdse_s',      0.1, 0,    6e-3, 1
    'tmscdse_d',      0.1, 0.2,  0,    1
    'tmscdse_talr',   0.1, 0,    0,    1
    'tmscdse_gamma',  0.1, 0.2,  6e-3, 3};
for i = 1:size(settings, 1)
    [name, lambda, beta, alpha, gamma] = settings{i, :};
    r.(name) = describe(tmscdse(X, c, lambda, beta, alpha, gamma), 'tmscdse', 'original', ...
        'lam', lambda, 'beta', beta, 'alpha', alpha, 'gamma', gamma);
end
save(file, '-v7', '-struct', 'r');
end

function out = describe(out, method, variant, varargin)
out.method = method;
out.variant = variant;
out.params = struct(varargin{:});
end

function [X, gt] = noisy_subspaces(N, c, dims)
% Unit-length samples near c planes in each view, classes shuffled, the last sample an outlier.
state = N;
[keys, state] = uniform(1, N, state);
[~, order] = sort(keys);
gt = mod(order(:), c) + 1;
X = cell(1, numel(dims));
for v = 1:numel(dims)
    [noise, state] = uniform(dims(v), N, state);
    [weights, state] = uniform(2, N, state);
    x = 0.15 * noise;
    for k = 1:c
        [basis, state] = uniform(dims(v), 2, state);
        x(:, gt == k) = x(:, gt == k) + basis * (weights(:, gt == k) + 1);
    end
    x(:, N) = noise(:, N);
    X{v} = x ./ sqrt(sum(x .^ 2, 1));
end
end

function [A, state] = uniform(rows, columns, state)
% Lehmer's generator on (-1, 1). It is exact in doubles, so MATLAB and Octave draw the same.
A = zeros(rows, columns);
for i = 1:numel(A)
    state = mod(48271 * state, 2147483647);
    A(i) = 2 * state / 2147483647 - 1;
end
end
