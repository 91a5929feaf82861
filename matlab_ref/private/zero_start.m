function [Z, E, Y, gram] = zero_start(X)
% Zero coefficients (N x N x V), errors and multipliers (cells like X), and each X{v}' * X{v}.
N = size(X{1}, 2);
Z = zeros(N, N, numel(X));
E = cellfun(@(x) zeros(size(x)), X, 'UniformOutput', false);
Y = E;
gram = cellfun(@(x) x' * x, X, 'UniformOutput', false);
end
