function E = solve_l1l2(F, tau)
% Shorten each column by tau.
lengths = sqrt(sum(F .^ 2, 1));
E = F .* (max(lengths - tau, 0) ./ max(lengths, realmin));
end
