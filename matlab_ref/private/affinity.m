function S = affinity(Z)
% The sum over the views of |Z_v| + |Z_v|'.
S = sum(abs(Z), 3);
S = S + S';
end
