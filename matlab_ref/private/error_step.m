function [E, gap] = error_step(X, Z, Y, mu, lambda)
% Shorten each column of the stacked X - XZ + Y/mu by lambda/mu. gap{v} is X - XZ - E.
V = numel(X);
E = cell(1, V);
gap = cell(1, V);
squares = 0;
for v = 1:V
    gap{v} = X{v} - X{v} * Z(:, :, v);
    E{v} = gap{v} + Y{v} / mu;
    squares = squares + sum(E{v} .^ 2, 1);
end
norms = sqrt(squares);
scale = max(norms - lambda / mu, 0) ./ max(norms, realmin);
for v = 1:V
    E{v} = E{v} .* scale;
    gap{v} = gap{v} - E{v};
end
end
