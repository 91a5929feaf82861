function G = shrink_tubes(t, sizes, tau)
% Lower the singular values of each Fourier slice by tau.
T = fft(reshape(t, sizes), [], 1);
for k = 1:sizes(1)
    [U, D, V] = svd(squeeze(T(k, :, :)), 'econ');
    T(k, :, :) = U * max(D - tau, 0) * V';
end
G = real(ifft(T, [], 1));
end
