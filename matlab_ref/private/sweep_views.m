function [Z, E, Y, gap] = sweep_views(X, gram, Z, E, Y, G, W, mu, rho, lambda)
% The view loop of the released LT-MSC and t-SVD-MSC. All of E is updated after each Z_v, so the
% result depends on the order of the views.
for v = 1:numel(X)
    B = (X{v}' * (Y{v} + mu * (X{v} - E{v})) - W(:, :, v)) / rho + G(:, :, v);
    Z(:, :, v) = (eye(size(B)) + (mu / rho) * gram{v}) \ B;
    [E, gap] = error_step(X, Z, Y, mu, lambda);
    Y{v} = Y{v} + mu * gap{v};
end
end
