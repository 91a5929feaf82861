function [ProcessData] = NormalizeData(X)
% Scale each column to length 1.
ProcessData = X ./ max(sqrt(sum(X .^ 2, 1)), 1e-12);
end
