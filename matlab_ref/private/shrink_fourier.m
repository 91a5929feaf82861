function [G, total] = shrink_fourier(T, rule, repeat_middle)
% Apply rule to the singular values of the N x V slices of fft(T, [], 1).
% With repeat_middle, an odd N has its middle slice shrunk twice, as in the released wshrinkObj.
% total is that function's objective value, which counts every slice but the first twice.
N = size(T, 1);
slices = permute(fft(T, [], 1), [2 3 1]);
visits = 1:floor(N / 2) + 1;
if repeat_middle && mod(N, 2) == 1
    visits(end + 1) = visits(end);
end

total = 0;
for k = visits
    [U, S, V] = svd(slices(:, :, k), 'econ');
    s = rule(diag(S));
    slices(:, :, k) = U * diag(s) * V';
    total = total + sum(s);
    if k > 1
        slices(:, :, N + 2 - k) = conj(slices(:, :, k));
        total = total + sum(s);
    end
end
G = real(ifft(ipermute(slices, [2 3 1]), [], 1));
end
