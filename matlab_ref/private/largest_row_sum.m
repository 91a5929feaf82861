function worst = largest_row_sum(gap, D)
% The released stopping measure: norm(., inf) over every gap{v} and every slice of D.
worst = 0;
for v = 1:numel(gap)
    worst = max([worst, norm(gap{v}, inf), norm(D(:, :, v), inf)]);
end
end
