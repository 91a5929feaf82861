function S = tensor_msc(X, lambda)
% Minimise TNN(Z) + lambda * ||E||_{2,1} subject to X{v} = X{v} * Z(:, :, v) + E{v}.
V = numel(X);
N = size(X{1}, 2);
Z = zeros(N, N, V);
G = Z;
W = Z;
E = cellfun(@(x) 0 * x, X, 'UniformOutput', false);
Y = E;
mu = 1e-4;
rho = 1e-4;

for iter = 1:200
    for v = 1:V
        B = X{v}' * (Y{v} + mu * (X{v} - E{v})) + rho * G(:, :, v) - W(:, :, v);
        Z(:, :, v) = (rho * eye(N) + mu * (X{v}' * X{v})) \ B;
    end
    mvsc_trace('Z', Z);

    F = [];
    for v = 1:V
        F = [F; X{v} - X{v} * Z(:, :, v) + Y{v} / mu];
    end
    E = mat2cell(solve_l1l2(F, lambda / mu), cellfun(@(x) size(x, 1), X), N);
    gap = 0;
    for v = 1:V
        R = X{v} - X{v} * Z(:, :, v) - E{v};
        Y{v} = Y{v} + mu * R;
        gap = max(gap, norm(R, inf));
    end
    mvsc_trace('E', E, 'Y', Y);

    t = Z(:) + W(:) / rho;
    mvsc_trace('t', t);
    G = shrink_tubes(t, [N N V], 1 / rho);
    W = W + rho * (Z - G);
    mvsc_trace('G', G, 'W', W);

    for v = 1:V
        gap = max(gap, norm(Z(:, :, v) - G(:, :, v), inf));
    end
    if gap < 1e-7, break; end
    mu = min(2 * mu, 1e10);
    rho = min(2 * rho, 1e10);
end

S = sum(abs(Z), 3);
S = S + S';
end
