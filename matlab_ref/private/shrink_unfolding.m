function G = shrink_unfolding(T, m, tau)
% Lower the singular values of the mode-m unfolding of T by tau, and fold it back.
order = [m, setdiff(1:3, m)];
moved = permute(T, order);
[U, S, V] = svd(reshape(moved, size(T, m), []), 'econ');
shrunk = U * diag(max(diag(S) - tau, 0)) * V';
G = ipermute(reshape(shrunk, size(moved)), order);
end
